#include "profile/sources/line_stream.h"

#include <string.h>

#include "base/file.h"
#include "base/numbers.h"

enum { READ_STEP = 256 << 10, LINE_MAX_BYTES = 256 << 20 };

bool line_stream_recognizes(const uint8_t *head, size_t size)
{
	return size && (text_is_utf16(head, size) || !memchr(head, 0, size));
}

bool line_stream_init(struct line_stream *stream, struct input *input, struct error *err)
{
	size_t head_size;
	uint64_t file_size;
	const uint8_t *head = input_head(input, &head_size);

	*stream = (struct line_stream){ .input = input,
					.copy = -1,
					.is_utf16 = text_is_utf16(head, head_size) };
	if (input_file(input, &file_size) >= 0)
		return true;
	stream->copy = file_open_scratch(err);
	return stream->copy >= 0;
}

void line_stream_deinit(struct line_stream *stream)
{
	input_close(stream->input);
	file_close_at(&stream->copy);
	buffer_deinit(&stream->undecoded);
	text_file_deinit(&stream->piece);
}

static bool read_more(struct line_stream *stream, struct error *err)
{
	uint64_t file_size = 0;
	int fd = stream->copy >= 0 ? stream->copy : input_file(stream->input, &file_size);
	bool copies = stream->copy >= 0 && !stream->is_reread;
	char *chunk = buffer_reserve(&stream->undecoded, READ_STEP);
	/* What is appended meanwhile is left out, so that all readings see the same lines. */
	size_t wanted = stream->copy >= 0 ? READ_STEP :
					    MIN((uint64_t)READ_STEP, file_size - stream->offset);
	ssize_t got = copies ? input_read(stream->input, chunk, wanted, err) :
			       file_read_at(fd, chunk, wanted, stream->offset, err);

	if (got < 0 || (got < READ_STEP && !input_check(stream->input, err)))
		return false;
	stream->undecoded.size += (size_t)got;
	stream->offset += (uint64_t)got;
	stream->has_ended = got < READ_STEP;
	return !copies || file_write(fd, chunk, (size_t)got, err) ||
	       error_wrap(err, "scratch file (set TMPDIR to move it)");
}

/* Where the last whole line ends, or 0. A CR at the very end may be half of a CRLF. */
static size_t end_of_lines(const struct buffer *bytes)
{
	for (size_t end = bytes->size; end && bytes->size - end <= READ_STEP; end--)
		if (bytes->data[end - 1] == '\n' ||
		    (bytes->data[end - 1] == '\r' && end < bytes->size))
			return end;
	return 0;
}

static bool decode_next_piece(struct line_stream *stream, struct error *err)
{
	struct buffer *bytes = &stream->undecoded;
	size_t limit = stream->is_utf16 ? TEXT_FILE_MAX_BYTES : LINE_MAX_BYTES;
	size_t size = 0;

	while (!size && !stream->has_ended) {
		if (bytes->size > limit)
			return error_set(err, ERROR_UNSUPPORTED, "%s is above the limit of %zu MiB",
					 stream->is_utf16 ? "UTF-16 text" : "a line", limit >> 20);
		if (!read_more(stream, err))
			return false;
		size = stream->is_utf16 ? 0 : end_of_lines(bytes);
	}
	size = stream->has_ended ? bytes->size : size;

	text_file_deinit(&stream->piece);
	if (!stream->is_utf16 && memchr(bytes->data, 0, size))
		return error_set(err, ERROR_CORRUPT, "it has a NUL byte after line %zu",
				 stream->line_number);
	if (!text_file_from_memory(&stream->piece, bytes->data, size, err))
		return false;
	bytes->size -= size;
	memmove(bytes->data, bytes->data + size, bytes->size);
	return true;
}

const char *line_stream_start(struct line_stream *stream, struct error *err)
{
	return decode_next_piece(stream, err) ? buffer_text(&stream->piece.text) : NULL;
}

char line_stream_peek(const struct line_stream *stream)
{
	const struct text_file *piece = &stream->piece;

	if (piece->position >= piece->text.size)
		return '\0';
	return piece->text.data[piece->position];
}

bool line_stream_next(struct line_stream *stream, char **line, struct error *err)
{
	struct text_file *piece = &stream->piece;

	while (piece->position >= piece->text.size && !stream->has_ended)
		if (!decode_next_piece(stream, err))
			return false;

	bool lacks_ending =
		piece->text.size && !strchr("\r\n", piece->text.data[piece->text.size - 1]);
	*line = text_file_next_line(piece);
	stream->line_number += *line != NULL;
	stream->is_unfinished = lacks_ending && piece->position == piece->text.size;
	return true;
}

void line_stream_rewind(struct line_stream *stream)
{
	text_file_deinit(&stream->piece);
	stream->is_reread = true;
	stream->has_ended = false;
	stream->offset = stream->line_number = stream->undecoded.size = 0;
}
