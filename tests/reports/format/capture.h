/* Catches what a writer puts in a FILE. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/scratch.h"

struct capture {
	FILE *file;
	char *text;
	size_t size;
};

static inline FILE *capture_begin(struct capture *capture)
{
	capture->file = open_memstream(&capture->text, &capture->size);
	assert_non_null(capture->file);
	return capture->file;
}

/* The caller frees it. */
static inline char *capture_end(struct capture *capture)
{
	assert_int_equal(fclose(capture->file), 0);
	return capture->text;
}

static inline void capture_expect(struct capture *capture, const char *expected)
{
	AUTO_FREE char *text = capture_end(capture);
	assert_string_equal(text, expected);
}
