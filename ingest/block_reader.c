#include "ingest/block_reader.h"

void block_reader_deinit(struct block_reader *reader)
{
	file_window_deinit(&reader->window);
}

bool block_reader_open(struct block_reader *reader, const struct block *block, struct error *err)
{
	reader->block = block;
	reader->next = (struct block_position){ .ordinal = block->first_ordinal };
	reader->bytes = block->bytes ? block->bytes :
				       file_window_map(&reader->window, block->fd, block->offset,
						       block->size, err);
	return reader->bytes != NULL;
}

/* No checks: the scanner wrote these bytes, after it had decoded each record. */
static bool next_joined(struct block_reader *reader, struct raw_sample *sample)
{
	const struct event *events = reader->header->events.list.items;
	struct joined_sample joined;

	if (reader->next.offset == reader->block->size)
		return false;
	reader->last = reader->next;

	const uint8_t *at = reader->bytes + reader->next.offset;
	memcpy(&joined, at, sizeof(joined));
	struct record record = record_at(at + sizeof(joined), reader->header->facts.swap);
	raw_sample_decode(&events[joined.recorded_event], &record, sample);
	sample->event = &events[joined.event];
	sample->version = joined.version;
	sample->ordinal = joined.ordinal;
	sample->weight = joined.weight;
	sample->deferred_chain =
		(struct words){ record.bytes + record.size, joined.deferred_count };
	reader->next.offset +=
		sizeof(joined) + joined.record_size + joined.deferred_count * sizeof(uint64_t);
	return true;
}

bool block_reader_next(struct block_reader *reader, struct raw_sample *sample)
{
	const struct header *header = reader->header;
	const struct block *block = reader->block;

	if (block->is_joined)
		return next_joined(reader, sample);

	while (block->size - reader->next.offset >= RECORD_HEADER_SIZE) {
		struct block_position position = reader->next;
		struct record record =
			record_at(reader->bytes + position.offset, header->facts.swap);

		/* The scanner has seen these sizes, but the file may have changed since. */
		if (record.size < RECORD_HEADER_SIZE || record.size > block->size - position.offset)
			break;
		prefetch_past_record(record.bytes, record.size);
		reader->next.offset += record.size;
		if (record.type != PERF_RECORD_SAMPLE)
			continue;
		reader->next.ordinal++;

		const struct event *event = events_of_sample(&header->events, &record);
		if (!event || event_needs_joining(event))
			continue;
		if (!raw_sample_decode(event, &record, sample)) {
			reader->malformed++;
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
