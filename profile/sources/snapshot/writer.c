#include "profile/sources/snapshot/writer.h"

/* A window reads whole chunks, and damage costs a whole one. */
enum { CHUNK_SAMPLES = 1 << 14, NAMES_FLUSH_SIZE = 4 << 20 };

void snapshot_writer_init(struct snapshot_writer *writer, FILE *out,
			  const struct frame_table *frames, bool keeps_times)
{
	*writer = (struct snapshot_writer){ out, keeps_times };
	names_builder_init(&writer->names, frames);
	snapshot_write_header(out);
}

void snapshot_writer_deinit(struct snapshot_writer *writer)
{
	names_builder_deinit(&writer->names);
	chunk_builder_deinit(&writer->chunk);
	interner_deinit(&writer->total_keys);
	array_free(&writer->totals);
}

static void write_section(struct snapshot_writer *writer, enum section_kind kind,
			  struct time_range times, const struct buffer *contents)
{
	writer->has_overflowed |= !section_write(writer->out, kind, times, contents);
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
	    sample->fields[FIELD_TIME] < writer->chunk.times.to)
		flush_chunk(writer);
	chunk_builder_add(&writer->chunk, sample);
}

static void add_to_totals(struct snapshot_writer *writer, const uint64_t *fields)
{
	uint32_t key[] = { (uint32_t)fields[FIELD_THREAD], (uint32_t)fields[FIELD_EVENT],
			   (uint32_t)fields[FIELD_TRUNCATION], (uint32_t)fields[FIELD_STACK] };
	uint32_t id = interner_add(&writer->total_keys, key, sizeof(key));

	if (id == writer->totals.count)
		array_push(&writer->totals, (struct packed_sample){ { [FIELD_ORDINAL] = UINT64_MAX,
								      [FIELD_THREAD] = key[0],
								      [FIELD_EVENT] = key[1],
								      [FIELD_TRUNCATION] = key[2],
								      [FIELD_STACK] = key[3] } });

	uint64_t *total = writer->totals.items[id].fields;
	total[FIELD_ORDINAL] = MIN(total[FIELD_ORDINAL], fields[FIELD_ORDINAL]);
	total[FIELD_SAMPLES] = saturating_add(total[FIELD_SAMPLES], fields[FIELD_SAMPLES]);
	total[FIELD_WEIGHT] = saturating_add(total[FIELD_WEIGHT], fields[FIELD_WEIGHT]);
}

void snapshot_writer_add(struct snapshot_writer *writer, const struct sample *sample)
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
		[FIELD_STACK] = names_builder_stack(&writer->names, sample),
	} };

	if (writer->keeps_times)
		append(writer, &packed);
	else
		add_to_totals(writer, packed.fields);
	if (names_builder_pending(&writer->names) > NAMES_FLUSH_SIZE)
		flush_names(writer);
}

void snapshot_writer_summarize(struct snapshot_writer *writer, const struct summary *summary)
{
	AUTO_BUFFER struct buffer contents = { 0 };

	summary_encode(summary, &contents);
	write_section(writer, SECTION_SUMMARY, (struct time_range){ 0 }, &contents);
}

bool snapshot_writer_finish(struct snapshot_writer *writer, const struct summary *summary,
			    struct error *err)
{
	array_for_each (total, &writer->totals)
		append(writer, total);
	flush_chunk(writer);
	snapshot_writer_summarize(writer, summary);
	if (summary->events.count > SUMMARY_EVENTS_MAX)
		return error_set(err, ERROR_UNSUPPORTED, "a snapshot holds at most %d events",
				 SUMMARY_EVENTS_MAX);
	if (writer->has_overflowed)
		return error_set(err, ERROR_UNSUPPORTED,
				 "the names of one stack are too long for a snapshot");
	write_section(writer, SECTION_END, (struct time_range){ 0 }, &(struct buffer){ 0 });
	return true;
}
