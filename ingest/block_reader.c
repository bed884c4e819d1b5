#include "ingest/block_reader.h"

void block_reader_deinit(struct block_reader *reader)
{
	file_window_deinit(&reader->window);
}

bool block_reader_open(struct block_reader *reader, const struct block *block, struct error *err)
{
	reader->block = block;
	reader->next = (struct block_place){ 0, block->first_ordinal };
	reader->bytes = block->bytes ? block->bytes :
				       file_window_show(&reader->window, block->fd, block->offset,
							block->size, err);
	return reader->bytes != NULL;
}

/* These bytes are our own, and their records have been decoded once before. */
static bool next_settled(struct block_reader *reader, struct raw_sample *sample)
{
	const struct event *events = reader->header->events.list.items;
	struct settled_sample settled;

	if (reader->next.offset == reader->block->size)
		return false;
	reader->last = reader->next;

	const uint8_t *at = reader->bytes + reader->next.offset;
	memcpy(&settled, at, sizeof(settled));
	struct record record = record_at(at + sizeof(settled), reader->header->facts.swap);
	raw_sample_decode(&events[settled.recorded_event], &record, sample);
	sample->event = &events[settled.event];
	sample->version = settled.version;
	sample->ordinal = settled.ordinal;
	sample->weight = settled.weight;
	sample->deferred_chain =
		(struct words){ record.bytes + record.size, settled.deferred_count };
	reader->next.offset +=
		sizeof(settled) + settled.record_size + settled.deferred_count * sizeof(uint64_t);
	return true;
}

bool block_reader_next(struct block_reader *reader, struct raw_sample *sample)
{
	const struct header *header = reader->header;
	const struct block *block = reader->block;

	if (block->is_settled)
		return next_settled(reader, sample);

	while (block->size - reader->next.offset >= RECORD_HEADER_SIZE) {
		struct block_place place = reader->next;
		struct record record = record_at(reader->bytes + place.offset, header->facts.swap);

		/* The scanner has seen these sizes, but the file may have changed since. */
		if (record.size < RECORD_HEADER_SIZE || record.size > block->size - place.offset)
			break;
		prefetch_past_record(record.bytes, record.size);
		reader->next.offset += record.size;
		if (record.type != PERF_RECORD_SAMPLE)
			continue;
		reader->next.ordinal++;

		const struct event *event = events_of_sample(&header->events, &record);
		if (!event || event_is_settled(event))
			continue;
		if (!raw_sample_decode(event, &record, sample)) {
			reader->malformed++;
			continue;
		}
		reader->last = place;
		sample->ordinal = place.ordinal;
		sample->version = header->orders_by_time ? MAX(sample->time, block->version_floor) :
							   place.ordinal;
		return true;
	}
	return false;
}
