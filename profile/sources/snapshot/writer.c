#include "profile/sources/snapshot/writer.h"

/* A window reads whole chunks, and damage costs a whole one. */
enum { CHUNK_SAMPLES = 1 << 14, NAMES_FLUSH_SIZE = 4 << 20, PREFETCH_AHEAD = 8 };

void snapshot_batch_deinit(struct snapshot_batch *batch)
{
	sample_queue_deinit(&batch->queue);
	array_free(&batch->digests);
}

void snapshot_batch_add(struct snapshot_batch *batch, const struct sample *sample,
			const struct profile_event *event)
{
	sample_queue_add(&batch->queue, sample, sample->wait ? 0 : event->field_count);
	array_push(&batch->digests, stack_digest_of(sample->frames, sample->depth));
}

void snapshot_writer_init(struct snapshot_writer *writer, FILE *out,
			  const struct frame_table *frames)
{
	*writer = (struct snapshot_writer){ .out = out };
	names_builder_init(&writer->names, frames);
	snapshot_write_header(out);
}

void snapshot_writer_deinit(struct snapshot_writer *writer)
{
	section_packer_deinit(&writer->packer);
	names_builder_deinit(&writer->names);
	chunk_builder_deinit(&writer->chunk);
	interner_deinit(&writer->total_keys);
	array_free(&writer->totals);
	array_free(&writer->total_details);
	map_deinit(&writer->details_by_total);
}

static void write_section(struct snapshot_writer *writer, enum section_kind kind,
			  struct time_range times, const struct buffer *contents)
{
	writer->has_overflowed |=
		!section_write(writer->out, &writer->packer, kind, times, contents);
}

static void flush_names(struct snapshot_writer *writer)
{
	AUTO_BUFFER struct buffer contents = { 0 };

	if (!names_builder_pending(&writer->names))
		return;
	names_builder_finish(&writer->names, &contents);
	write_section(writer, SECTION_NAMES, (struct time_range){ 0 }, &contents);
}

static void flush_chunk(struct snapshot_writer *writer)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	struct time_range times = writer->chunk.times;

	if (!writer->chunk.count)
		return;
	flush_names(writer);
	chunk_builder_finish(&writer->chunk, &contents);
	write_section(writer, SECTION_SAMPLES, times, &contents);
}

static void append(struct snapshot_writer *writer, const struct packed_sample *sample)
{
	if (writer->chunk.count == CHUNK_SAMPLES ||
	    sample->fields[FIELD_TIME] < writer->chunk.last.fields[FIELD_TIME])
		flush_chunk(writer);
	chunk_builder_add(&writer->chunk, sample);
}

static size_t detail_count(const struct snapshot_writer *writer, uint64_t event)
{
	return summary_detail_count(&writer->run->events.items[event]);
}

static void add_to_total_details(struct snapshot_writer *writer, uint32_t total,
				 const struct sample *sample, const uint64_t *details)
{
	size_t count = detail_count(writer, sample->event);
	uint64_t *start_plus_one = map_at(&writer->details_by_total, total);

	if (!*start_plus_one) {
		*start_plus_one = writer->total_details.count + 1;
		array_extend(&writer->total_details, writer->total_details.count + count);
	}

	uint64_t *sums = &writer->total_details.items[*start_plus_one - 1];
	for (size_t i = 0; i < count; i++)
		sums[i] = sample->wait && i != DETAIL_AFTER_WAKEUP ?
				  MAX(sums[i], details[i]) :
				  saturating_add(sums[i], details[i]);
}

static void add_to_totals(struct snapshot_writer *writer, const struct packed_sample *packed,
			  const struct sample *sample, const uint64_t *details)
{
	struct packed_sample row = *packed;

	row.fields[FIELD_TIME] = row.fields[FIELD_ORDINAL] = row.fields[FIELD_CPU_PLUS_ONE] = 0;
	row.fields[FIELD_SAMPLES] = row.fields[FIELD_WEIGHT] = 0;
	row.fields[FIELD_TIME_BLOCK] = sample->time_block;

	/* What is left of the row are ids and other small numbers. */
	uint32_t key[FIELD_COUNT + DETAIL_AFTER_WAKEUP];
	size_t length = FIELD_COUNT;
	for (size_t i = 0; i < FIELD_COUNT; i++)
		key[i] = (uint32_t)row.fields[i];
	for (size_t i = 0; sample->wait && i < DETAIL_AFTER_WAKEUP; i++)
		key[length++] = (uint32_t)details[i];

	uint32_t id = interner_add(&writer->total_keys, key, length * sizeof(*key));
	if (id == writer->totals.count) {
		row.fields[FIELD_ORDINAL] = UINT64_MAX;
		array_push(&writer->totals, (struct packed_total){ .row = row });
	}

	uint64_t *total = writer->totals.items[id].row.fields;
	total[FIELD_ORDINAL] = MIN(total[FIELD_ORDINAL], sample->ordinal);
	total[FIELD_SAMPLES] = saturating_add(total[FIELD_SAMPLES], sample->cost.samples);
	total[FIELD_WEIGHT] = saturating_add(total[FIELD_WEIGHT], sample->cost.weight);
	writer->totals.items[id].squares += sample_squares(sample);
	if (detail_count(writer, sample->event))
		add_to_total_details(writer, id, sample, details);
}

static void set_spread(struct packed_sample *packed, __uint128_t squares)
{
	uint64_t *fields = packed->fields;
	__uint128_t if_equal = sample_squares(
		&(struct sample){ .cost = { fields[FIELD_SAMPLES], fields[FIELD_WEIGHT] } });
	__uint128_t spread = squares > if_equal ? squares - if_equal : 0;

	fields[FIELD_SPREAD_LOW] = (uint64_t)spread;
	fields[FIELD_SPREAD_HIGH] = (uint64_t)(spread >> 64);
}

static void describe_wait(struct snapshot_writer *writer, const struct sample *sample,
			  uint64_t details[WAIT_DETAIL_COUNT])
{
	memset(details, 0, WAIT_DETAIL_COUNT * sizeof(*details));
	details[DETAIL_STATE] = sample->wait->state;
	details[DETAIL_GAPS] = sample->wait->gaps;
	details[DETAIL_AFTER_WAKEUP] = sample->wait->after_wakeup;
	details[DETAIL_LONGEST] = writer->keeps_times ? 0 : sample_longest_wait(sample);
	if (!sample->waker)
		return;

	struct sample waker = { .pid = -1,
				.tid = -1,
				.thread = sample->waker->thread,
				.process = sample->waker->thread,
				.frames = sample->waker->frames,
				.depth = sample->waker->depth };
	details[DETAIL_WAKER_THREAD_PLUS_ONE] = names_builder_thread(&writer->names, &waker) + 1;
	details[DETAIL_WAKER_CONTEXT] = sample->waker->context;
	details[DETAIL_WAKER_STACK] = names_builder_stack(
		&writer->names, &waker, stack_digest_of(waker.frames, waker.depth));
}

static void add_sample(struct snapshot_writer *writer, const struct sample *sample,
		       struct stack_digest digest)
{
	uint32_t thread = names_builder_thread(&writer->names, sample);
	struct packed_sample packed = { {
		[FIELD_TIME] = sample->time,
		[FIELD_ORDINAL] = sample->ordinal,
		[FIELD_SAMPLES] = sample->cost.samples,
		[FIELD_WEIGHT] = sample->cost.weight,
		[FIELD_THREAD] = thread,
		[FIELD_CPU_PLUS_ONE] = (uint32_t)sample->cpu + 1,
		[FIELD_EVENT] = sample->event,
		[FIELD_TRUNCATION] = sample->truncation,
		[FIELD_STACK] = names_builder_stack(&writer->names, sample, digest),
	} };

	uint64_t of_wait[WAIT_DETAIL_COUNT];
	const uint64_t *details = sample->wait ? of_wait : sample->fields;

	if (sample->wait)
		describe_wait(writer, sample, of_wait);
	if (writer->keeps_times) {
		append(writer, &packed);
		chunk_builder_add_details(&writer->chunk, details,
					  detail_count(writer, sample->event));
		if (sample->wait)
			time_range_join(&writer->chunk.times,
					wait_extent(sample->time, sample->wait->length));
	} else {
		add_to_totals(writer, &packed, sample, details);
	}
	if (names_builder_pending(&writer->names) > NAMES_FLUSH_SIZE)
		flush_names(writer);
}

void snapshot_writer_add(struct snapshot_writer *writer, struct snapshot_batch *batch)
{
	const struct stack_digest *digests = batch->digests.items;

	for (size_t i = 0; i < batch->digests.count; i++) {
		if (i + PREFETCH_AHEAD < batch->digests.count)
			branch_index_prefetch(&writer->names.stacks, digests[i + PREFETCH_AHEAD]);
		add_sample(writer, &batch->queue.samples.items[i], digests[i]);
	}
	sample_queue_clear(&batch->queue);
	batch->digests.count = 0;
}

static void write_summary(struct snapshot_writer *writer, const struct summary *summary)
{
	AUTO_BUFFER struct buffer contents = { 0 };

	summary_encode(summary, &contents);
	write_section(writer, SECTION_SUMMARY, (struct time_range){ 0 }, &contents);
}

void snapshot_writer_begin_run(struct snapshot_writer *writer, const struct summary *summary)
{
	writer->keeps_times = summary->has_times;
	writer->run = summary;
	write_summary(writer, summary);
}

void snapshot_writer_end_run(struct snapshot_writer *writer, const struct summary *summary)
{
	array_for_each (total, &writer->totals) {
		set_spread(&total->row, total->squares);
		append(writer, &total->row);

		uint64_t start_plus_one = map_get(&writer->details_by_total,
						  (uint64_t)(total - writer->totals.items));
		if (start_plus_one)
			chunk_builder_add_details(
				&writer->chunk, &writer->total_details.items[start_plus_one - 1],
				detail_count(writer, total->row.fields[FIELD_EVENT]));
	}
	array_free(&writer->totals);
	array_free(&writer->total_details);
	map_deinit(&writer->details_by_total);
	writer->details_by_total = (struct map){ 0 };
	interner_deinit(&writer->total_keys);
	writer->total_keys = (struct interner){ 0 };
	flush_chunk(writer);
	write_summary(writer, summary);
}

bool snapshot_writer_finish(struct snapshot_writer *writer, struct error *err)
{
	if (writer->has_overflowed)
		return error_set(err, ERROR_UNSUPPORTED,
				 "the names of one stack are too long for a snapshot");
	write_section(writer, SECTION_END, (struct time_range){ 0 }, &(struct buffer){ 0 });
	return true;
}
