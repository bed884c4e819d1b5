/*
 * One build is one binary, from whichever path it ran. It is shown under the first of them: first
 * in the order of the recordings and of their maps, which does not depend on thread timing.
 */
#pragma once

#include "symbolize/image.h"

struct build_paths *build_paths_create(void);
/* First gives the frame table the recording's remaining paths, which later recordings will see. */
void build_paths_finish(struct symbolizer *symbolizer);

/* The path that the image's frames are kept under. Safe from any thread. */
const char *image_build_path(struct image *image);
