/* The lines of a source file. */
#pragma once

#include "base/array.h"
#include "base/text/text_file.h"
#include "symbolize/dwarf/line_checksums.h"

/* Longer lines, as in minified scripts, are cut. */
enum { SOURCE_LINE_BYTES_MAX = 1000, SOURCE_FILE_BYTES_MAX = 64 << 20 };

/* A zeroed one has no lines. */
struct source_text {
	struct text_file file;
	string_list lines;
};

/* Errors leave the path to the caller. On failure nothing is held. */
bool source_text_read(struct source_text *text, const char *path, struct source_checksum checksum,
		      bool *is_other_version, struct error *err);
void source_text_deinit(struct source_text *text);

/* Numbers start at 1. NULL if there is no such line. */
static inline const char *source_text_line(const struct source_text *text, uint32_t number)
{
	return number && number <= text->lines.count ? text->lines.items[number - 1] : NULL;
}
