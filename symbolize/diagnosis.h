/* Why an image gave no names or no lines. */
#pragma once

#include "symbolize/image.h"

/* Of kind WARN_NONE when the image has all its symbols. It borrows from the image and the arena. */
struct warning diagnose_names(struct image *image, struct arena *arena);

/* The images that counted samples have hit, by path and build id. The caller frees the array. */
struct image **symbolizer_images_hit(struct symbolizer *symbolizer, size_t *count);

/* One warning for each kind of trouble among those images. Not while workers run. */
void symbolizer_warn(struct symbolizer *symbolizer, struct warnings *warnings);
