/*
 * Text files with any line ending: UTF-8, or UTF-16 with its byte order mark. Bytes that are not
 * valid UTF-8 pass unchanged. A file with a NUL character is refused as binary.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Of the file as stored. Lines have no limit of their own. */
enum { TEXT_FILE_MAX_BYTES = 1 << 30 };

#define TEXT_FILE_REMEDY "save text as UTF-8, or as UTF-16 with a byte order mark"

struct text_file {
	struct buffer text; /* UTF-8 */
	size_t position;
	size_t line_number; /* of the line last returned, from 1 */
};

/* Whether the bytes start with a UTF-16 byte order mark. */
bool text_is_utf16(const void *bytes, size_t size);

/* The path may name a pipe. Errors name the path. On failure nothing is held. */
bool text_file_load(struct text_file *file, const char *path, struct error *err);
/* The same for bytes that are already read. Errors leave the name to the caller. */
bool text_file_from_memory(struct text_file *file, const void *bytes, size_t size,
			   struct error *err);
void text_file_deinit(struct text_file *file);

/* The next line without its ending, NUL-terminated in place and free to edit; NULL at the end. */
char *text_file_next_line(struct text_file *file);
