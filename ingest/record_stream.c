#include "ingest/record_stream.h"

#include <inttypes.h>

#include "base/numbers.h"

enum { READ_STEP = 256 << 10 };

void record_stream_init(struct record_stream *stream, struct input *input, uint64_t start,
			uint64_t end, bool swap, struct warnings *warnings, struct error *err)
{
	uint64_t file_size;

	*stream = (struct record_stream){
		.swap = swap,
		.fd = input_file(input, &file_size),
		.input = input,
		.warnings = warnings,
		.err = err,
	};
	stream->end = stream->fd < 0 ? end : MIN(end, file_size);
	record_stream_skip(stream, start);
}

void record_stream_deinit(struct record_stream *stream)
{
	file_window_deinit(&stream->window);
	buffer_deinit(&stream->buffered);
	stream->left = 0;
}

static void move_window(struct record_stream *stream, size_t wanted)
{
	struct file_window *window = &stream->window;
	uint64_t in_file = saturating_sub(stream->end, stream->position);
	struct file_part part = { .fd = stream->fd,
				  .offset = stream->position,
				  .size = MIN(wanted, in_file),
				  .is_read_on = true };

	if (in_file <= stream->left)
		return;
	stream->next = file_window_move(window, part, stream->is_sparse, stream->err);
	stream->failed = !stream->next;
	stream->left =
		stream->failed ? 0 : MIN(in_file, window->offset + window->size - stream->position);
}

/* Grows step by step, so that a false size costs no more memory than the stream really holds. */
static void read_more(struct record_stream *stream, size_t wanted)
{
	struct buffer *buffered = &stream->buffered;
	ssize_t got = READ_STEP;

	if (stream->left)
		memmove(buffered->data, stream->next, stream->left);
	buffered->size = stream->left;
	while (buffered->size < wanted && got == READ_STEP) {
		got = input_read(stream->input, buffer_reserve(buffered, READ_STEP), READ_STEP,
				 stream->err);
		buffered->size += got < 0 ? 0 : (size_t)got;
	}
	stream->failed = got < 0;
	stream->next = (const uint8_t *)buffered->data;
	stream->left = buffered->size;
}

static bool ensure_bytes(struct record_stream *stream, size_t wanted)
{
	if (stream->left < wanted && !stream->failed)
		(stream->fd < 0 ? read_more : move_window)(stream, wanted);
	return stream->left >= wanted && !stream->failed;
}

static void consume(struct record_stream *stream, size_t size)
{
	stream->next += size;
	stream->left -= size;
	stream->position += size;
}

static bool cut_off(struct record_stream *stream)
{
	if (!stream->failed)
		warn(stream->warnings, WARN_RECORD_CUT_OFF, .offset = stream->position);
	return false;
}

const uint8_t *record_stream_peek(struct record_stream *stream, size_t size)
{
	return size <= RECORD_SIZE_LIMIT && ensure_bytes(stream, size) ? stream->next : NULL;
}

void record_stream_skip(struct record_stream *stream, uint64_t size)
{
	if (stream->fd >= 0 && size > stream->left &&
	    size <= saturating_sub(stream->end, stream->position)) {
		stream->position += size;
		stream->left = 0;
		return;
	}
	while (size && ensure_bytes(stream, 1)) {
		size_t step = MIN(size, stream->left);
		consume(stream, step);
		size -= step;
	}
	if (size)
		cut_off(stream);
}

static bool is_text(uint8_t byte)
{
	return byte >= ' ' || byte == '\n' || byte == '\r' || byte == '\t' || byte == '\033';
}

/* True if a record that perf knows follows the text. */
static bool skip_text(struct record_stream *stream)
{
	warn(stream->warnings, WARN_STRAY_TEXT, .offset = stream->position);
	while (is_text(*stream->next)) {
		consume(stream, 1);
		if (!ensure_bytes(stream, RECORD_HEADER_SIZE))
			return false;

		struct record record = record_at(stream->next, stream->swap);
		if (record_is_plausible(&record) && record_type_is_known(record.type))
			return true;
	}
	return false;
}

bool record_stream_next_slowly(struct record_stream *stream, struct record *record)
{
	if (!ensure_bytes(stream, RECORD_HEADER_SIZE))
		return stream->left ? cut_off(stream) : false;

	*record = record_at(stream->next, stream->swap);
	if (!record_is_plausible(record) && stream->may_hold_text && is_text(*stream->next)) {
		if (!skip_text(stream) && stream->left < RECORD_HEADER_SIZE)
			return false;
		*record = record_at(stream->next, stream->swap);
	}
	if (!record_is_plausible(record)) {
		warn(stream->warnings, WARN_CORRUPT_RECORD, .offset = stream->position);
		return false;
	}
	if (!ensure_bytes(stream, record->size))
		return cut_off(stream);
	record->bytes = stream->next;
	consume(stream, record->size);
	return true;
}
