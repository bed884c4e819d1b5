/* Why an image gave no names or no lines, and what the user can do about it. */
#pragma once

#include "symbolize/image.h"

struct diagnosis {
	const char *kind; /* of warning; NULL when the image has all its symbols */
	char *cause;	  /* the caller frees it */
	const char *remedy;
};

struct diagnosis diagnose_names(struct image *image);

/* The images that counted samples have hit, by path and build id. The caller frees the array. */
struct image **symbolizer_images_hit(struct symbolizer *symbolizer, size_t *count);

/* One warning for each kind of trouble among those images. Not while workers run. */
void symbolizer_warn(struct symbolizer *symbolizer, struct warnings *warnings);
