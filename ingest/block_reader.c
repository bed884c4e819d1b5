#include "ingest/block_reader.h"

enum { JOINED_AHEAD = 1024 };

void block_reader_deinit(struct block_reader *reader)
{
	file_window_deinit(&reader->window);
}

bool block_reader_open(struct block_reader *reader, const struct block *block, struct error *err)
{
	reader->block = block;
	reader->next = (struct block_position){ .ordinal = block->first_ordinal };
	reader->bytes = block->bytes ?
				block->bytes :
				file_window_move(
					&reader->window,
					(struct file_part){ block->fd, block->offset, block->size },
					block->is_sparse, err);
	return reader->bytes != NULL;
}

/* Returns how many bytes the wait takes. */
static size_t read_wait(struct block_reader *reader, const uint8_t *at, struct raw_sample *sample)
{
	struct joined_wait *wait = &reader->wait;

	memcpy(wait, at, sizeof(*wait));
	sample->waker_record = at + sizeof(*wait);
	sample->wait = wait;
	sample->time = wait->start;
	sample->pid = wait->pid;
	sample->tid = wait->tid;
	sample->cpu = wait->cpu;
	return sizeof(*wait) + wait->waker_size;
}

static void decode_copy(const struct header *header, uint32_t event, const uint8_t *bytes,
			struct raw_sample *sample)
{
	struct record record = record_at(bytes, header->facts.swap);

	raw_sample_decode(&header->events.list.items[event], &record, sample);
}

/* No checks: the scanner wrote these bytes, after it had decoded each record. */
__attribute__((noinline)) static bool next_joined(struct block_reader *reader,
						  struct raw_sample *sample)
{
	struct joined_sample joined;

	if (reader->next.offset == reader->block->size)
		return false;
	reader->last = reader->next;

	const uint8_t *at = reader->bytes + reader->next.offset;
	memcpy(&joined, at, sizeof(joined));
	at += sizeof(joined);

	if (joined.record_size)
		decode_copy(reader->header, joined.recorded_event, at, sample);
	else
		*sample = (struct raw_sample){ 0 };
	/* The record of a group's member is its leader's, and so are any fields in it. */
	if (joined.event != joined.recorded_event &&
	    joined.event < reader->header->events.recorded_count)
		sample->raw_size = 0;
	at += joined.record_size;
	sample->event = &reader->header->events.list.items[joined.event];
	sample->version = joined.version;
	sample->ordinal = joined.ordinal;
	sample->weight = joined.weight;
	sample->deferred_chain = (struct words){ at, joined.deferred_count };
	at += joined.deferred_count * sizeof(uint64_t);
	if (sample->event->is_wait)
		at += read_wait(reader, at, sample);
	reader->next.offset = (size_t)(at - reader->bytes);
	/* Another core wrote them. */
	if (reader->next.offset + 2 * JOINED_AHEAD < reader->block->size)
		prefetch_range(at + JOINED_AHEAD, MIN(reader->next.offset - reader->last.offset,
						      (size_t)JOINED_AHEAD));
	return true;
}

bool raw_sample_waker(const struct header *header, const struct raw_sample *wait,
		      struct raw_sample *waker)
{
	if (!wait->wait->waker_size)
		return false;
	decode_copy(header, wait->wait->waker_event, wait->waker_record, waker);
	waker->version = wait->wait->waker_version;
	waker->ordinal = wait->ordinal;
	return true;
}

__attribute__((always_inline)) static inline bool
next_recorded(struct block_reader *reader, struct raw_sample *sample, bool swap)
{
	const struct header *header = reader->header;
	const struct block *block = reader->block;

	while (block->size - reader->next.offset >= RECORD_HEADER_SIZE) {
		struct block_position position = reader->next;
		struct record record = record_at(reader->bytes + position.offset, swap);

		/* The scanner has seen these sizes, but the file may have changed since. */
		if (record.size < RECORD_HEADER_SIZE || record.size > block->size - position.offset)
			break;
		prefetch_past_record(record.bytes, record.size);
		reader->next.offset += record.size;
		if (record.type != PERF_RECORD_SAMPLE)
			continue;
		reader->next.ordinal++;

		const struct event *event = events_of_sample(&header->events, &record);
		if (!event || event_needs_joining(event) ||
		    (reader->skips_scheduler && event_is_of_scheduler(event)))
			continue;
		if (!raw_sample_decode(event, &record, sample)) {
			/* The scanner has counted those that it decodes. */
			reader->malformed += !event_is_of_scheduler(event);
			continue;
		}
		reader->last = position;
		sample->ordinal = position.ordinal;
		sample->version = header->orders_by_time ? MAX(sample->time, block->version_floor) :
							   position.ordinal;
		return true;
	}
	return false;
}

/* With a constant for the byte order, the code is half as long. */
bool block_reader_next(struct block_reader *reader, struct raw_sample *sample)
{
	if (reader->block->is_joined)
		return next_joined(reader, sample);
	return reader->header->facts.swap ? next_recorded(reader, sample, true) :
					    next_recorded(reader, sample, false);
}

bool block_reader_read_at(struct block_reader *reader, struct block_position position,
			  struct raw_sample *sample, struct error *err)
{
	reader->next = position;
	return block_reader_next(reader, sample) ||
	       error_set(err, ERROR_IO, "the file changed while it was being read");
}
