/* The lines of a text input of any size, more than once, in the memory of its longest line. */
#pragma once

#include "base/text/text_file.h"
#include "ingest/input.h"

struct line_stream {
	struct input *input;
	int copy; /* of a pipe, made during the first reading; else -1 */
	bool is_reread;
	bool is_utf16; /* then it is decoded in one piece */
	bool has_ended;
	uint64_t offset; /* of the next byte to read */
	struct buffer undecoded;
	struct text_file piece;

	size_t line_number; /* of the line last returned, from 1 */
	bool is_unfinished; /* that line is the last, and has no ending */
};

/* Whether the first bytes of a file could be text. */
bool line_stream_recognizes(const uint8_t *head, size_t size);

/* Takes over the input. Deinit it also after a failure. */
bool line_stream_init(struct line_stream *stream, struct input *input, struct error *err);
void line_stream_deinit(struct line_stream *stream);

/* The first lines, without using them up. Only once, before any is read. NULL on failure. */
const char *line_stream_start(struct line_stream *stream, struct error *err);
/* The first byte of the next line, or NUL if it has yet to be read from the file. */
char line_stream_peek(const struct line_stream *stream);

/* *line is UTF-8 and free to edit until the next call; NULL at the end. */
bool line_stream_next(struct line_stream *stream, char **line, struct error *err);
/* Only after the end has been reached once. */
void line_stream_rewind(struct line_stream *stream);
