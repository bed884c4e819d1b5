#include "ingest/record_scanner.h"

#include <inttypes.h>
#include <time.h>

#include "base/job.h"
#include "ingest/features.h"
#include "ingest/nested_records.h"
#include "ingest/record_stream.h"
#include "ingest/sample_run.h"
#include "ingest/sideband.h"
#include "ingest/stateful_samples.h"

struct record_scanner {
	struct record_scanner_parts parts;
	struct header *header;
	size_t input_index;
	struct record_stream stream;
	uint64_t reported_position;
	struct unpacker unpacker;
	struct buffer split_pieces;

	struct timeline timeline;
	struct stateful_samples stateful;
	struct block_builder builder;

	uint64_t *samples_by_event; /* NULL until the events are prepared */
	size_t first_event;
	size_t usual_time_offset; /* for samples of an unlisted event */
	bool expects_stateful;
	bool at_end;
	bool failed;
	struct error error;
};

static bool orders_by_time(const struct header *header)
{
	array_for_each (event, &header->events.list)
		if (!event->layout.time || !event->has_trailer)
			return false;
	/* simpleperf gives some maps old times on purpose, and its own readers never sort. */
	return !header->facts.by_simpleperf;
}

/* While all threads wait there are no records, so only the header can say how long that went on. */
static void take_stated_times(struct header *header)
{
	struct time_range stated = header->facts.stated_times;

	if (events_derive_waits(&header->events) && stated.from && stated.from <= stated.to &&
	    stated.to < TIME_MADE_UP)
		time_range_join(&header->counts.sample_times, stated);
}

/* In a pipe the events come as records, so this waits for the first record that needs them. */
static bool prepare_events(struct record_scanner *scanner)
{
	struct header *header = scanner->header;
	struct events *events = &header->events;

	if (scanner->samples_by_event)
		return true;
	if (!events_prepare(events, header->facts.by_simpleperf, header->facts.traces_off_cpu,
			    &scanner->error)) {
		scanner->failed = true;
		return false;
	}
	header->orders_by_time = orders_by_time(header);
	header->facts.uses_monotonic_clock = events->list.items[0].uses_system_clock &&
					     events->list.items[0].clock_id == CLOCK_MONOTONIC;
	scanner->samples_by_event = mem_zeroed(events->list.count, sizeof(uint64_t));
	scanner->timeline.joiner.tracker.trusts_samples = header->facts.by_simpleperf;
	take_stated_times(header);
	scanner->usual_time_offset = events->list.items[0].layout.time;
	scanner->expects_stateful = stateful_samples_expected(events);
	for (size_t i = events->recorded_count; i--;) {
		if (event_measures_running(&events->list.items[i]))
			scanner->first_event = i;
		if (events->list.items[i].sample_type & PERF_SAMPLE_STACK_USER)
			scanner->builder.is_sparse = scanner->stream.is_sparse = true;
	}
	return true;
}

/* `in_file` says that the record is the last one that the stream gave from a plain file. */
static inline void scan_sample(struct record_scanner *scanner, const struct record *record,
			       bool in_file)
{
	struct header *header = scanner->header;
	const struct event *event = events_of_sample(&header->events, record);
	size_t time_offset = event ? event->layout.time : scanner->usual_time_offset;
	struct sample_stamp stamp = { .ordinal = header->counts.sample_records };

	if (time_offset && time_offset + sizeof(uint64_t) <= record->size) {
		stamp.time = load_u64(record->bytes + time_offset, record->swap);
		if (stamp.time < TIME_MADE_UP)
			time_range_include(&header->counts.sample_times, stamp.time);
	}
	stamp.version = timeline_stamp(&scanner->timeline, stamp.time);

	if (event && !scanner->expects_stateful)
		scanner->samples_by_event[event->index]++;
	else
		stateful_samples_add(&scanner->stateful, record, event, stamp.version,
				     scanner->samples_by_event);
	if (in_file)
		block_builder_add_range(&scanner->builder, scanner->stream.fd,
					scanner->stream.position - record->size, record->size,
					stamp);
	else
		block_builder_add_copy(&scanner->builder, record, stamp);
	header->counts.saw_kernel_sample |= record_cpu_mode(record) == PERF_RECORD_MISC_KERNEL;
	header->counts.sample_records++;
}

/* As scan_sample, for those that follow `first` in its block of a plain file, and are not late. */
static void scan_samples_like(struct record_scanner *scanner, const struct record *first)
{
	struct header *header = scanner->header;
	const struct event *event = events_of_sample(&header->events, first);
	struct block *block = &scanner->builder.raw.block;

	if (!event || scanner->expects_stateful)
		return;

	struct sample_run run = sample_run_take(
		&scanner->stream,
		(struct sample_run_limits){
			.events = &header->events,
			.id = events_id_of_sample(&header->events, first),
			.time_offset = event->layout.time,
			.times = { header->orders_by_time ? scanner->timeline.open_from : 0,
				   TIME_MADE_UP - 1 },
			.start_before = scanner->builder.raw_must_start_before,
		});
	if (!run.count)
		return;

	/* Of all their versions, the block needs only the highest. */
	header->counts.sample_records += run.count - 1;
	block->last_version =
		MAX(block->last_version, timeline_stamp(&scanner->timeline, run.times.to));
	header->counts.sample_records++;
	block->size += run.size;
	time_range_join(&block->times, run.times);
	time_range_join(&header->counts.sample_times, run.times);
	header->counts.saw_kernel_sample |= run.has_kernel_sample;
	scanner->samples_by_event[event->index] += run.count;
}

static void scan_change(struct record_scanner *scanner, const struct record *record)
{
	struct header *header = scanner->header;
	struct pending_record pending = { .kind = PENDING_CHANGE };
	enum sideband_result result = sideband_decode_change(header, record, &pending.change);
	uint64_t time = events_read_trailer(&header->events, record).time;

	if (!pending.change.time)
		pending.change.time = time;
	header->counts.malformed_records += result == SIDEBAND_MALFORMED;
	if (result == SIDEBAND_CHANGE)
		timeline_add(&scanner->timeline,
			     timeline_stamp(&scanner->timeline, time == UINT64_MAX ? 0 : time),
			     &pending);
}

static void end_round(struct record_scanner *scanner)
{
	/*
	 * The files of a directory are read one after another, so a round in one says nothing of
	 * the others.
	 */
	if (scanner->parts.input_count > 1)
		return;
	timeline_end_round(&scanner->timeline);
	block_builder_cut(&scanner->builder);
	scanner->builder.version_floor = scanner->timeline.open_from;
}

static void scan_kernel_record(struct record_scanner *scanner, const struct record *record)
{
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		scan_sample(scanner, record, false);
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
	case PERF_RECORD_COMM:
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
	case RECORD_KSYMBOL:
		scan_change(scanner, record);
		break;
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
	case RECORD_CALLCHAIN_DEFERRED:
	case RECORD_EVENT_ID:
		stateful_samples_note(&scanner->stateful, record);
		break;
	default:
		sideband_note(scanner->header, record, &scanner->error);
	}
}

/* For any record that does not contain other records. */
static void scan_plain_record(struct record_scanner *scanner, const struct record *record)
{
	if (record->type <= RECORD_LAST_FROM_KERNEL || record->type == RECORD_EVENT_ID) {
		if (prepare_events(scanner))
			scan_kernel_record(scanner, record);
	} else if (record->type == RECORD_THREAD_MAP) {
		stateful_samples_list_threads(&scanner->stateful, record);
	} else if (record->type == RECORD_FINISHED_ROUND) {
		end_round(scanner);
	} else if (!sideband_note(scanner->header, record, &scanner->error)) {
		scanner->failed = true;
	}
}

static void scan_piece_or_plain(struct record_scanner *scanner, const struct record *record)
{
	struct record whole;

	if (record->type == RECORD_SPLIT) {
		split_pieces_add(&scanner->split_pieces, record);
	} else if (record->type != RECORD_SPLIT_END) {
		scan_plain_record(scanner, record);
	} else {
		if (split_pieces_join(&scanner->split_pieces, record->swap, &whole))
			scan_plain_record(scanner, &whole);
		else
			scanner->header->counts.malformed_records++;
		buffer_deinit(&scanner->split_pieces);
	}
}

static void scan_record(struct record_scanner *scanner, const struct record *record)
{
	if (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2) {
		scan_piece_or_plain(scanner, record);
		return;
	}
	unpacker_feed(&scanner->unpacker, record);
	for (struct record inner; !scanner->failed && unpacker_next(&scanner->unpacker, &inner);)
		scan_piece_or_plain(scanner, &inner);
}

/* Two kinds of record are followed by bytes that their size leaves out. */
static void skip_payload(struct record_scanner *scanner, const struct record *record)
{

	struct cursor body = record_body(record);
	uint64_t size = 0;

	if (record->type == RECORD_AUXTRACE) {
		size = cursor_u64(&body);
		scanner->header->counts.trace_bytes += size;
	} else if (record->type == RECORD_TRACING_DATA &&
		   record->size <= TRACING_DATA_HEADER_LIMIT) {
		size = cursor_u32(&body);

		const uint8_t *formats = record_stream_peek(&scanner->stream, size);
		if (formats && !scanner->header->is_frozen)
			features_read(scanner->header, FEATURE_TRACING_DATA,
				      cursor_over(formats, size, body.swap));
	}
	if (size) {
		block_builder_cut(&scanner->builder);
		record_stream_skip(&scanner->stream, size);
	}
}

static void scan_initial_records(struct record_scanner *scanner)
{
	struct header *header = scanner->header;
	struct cursor c = cursor_over(header->initial_records.data, header->initial_records.size,
				      header->facts.swap);

	while (cursor_left(&c) >= RECORD_HEADER_SIZE && !scanner->failed) {
		struct record record = record_at(c.data + c.pos, c.swap);
		if (!record_is_plausible(&record) || !cursor_bytes(&c, record.size))
			break;
		scan_record(scanner, &record);
	}
	unpacker_finish(&scanner->unpacker, &header->warnings);
}

static void open_stream(struct record_scanner *scanner)
{
	struct header *header = scanner->header;
	bool is_first = scanner->input_index == 0;

	record_stream_init(&scanner->stream, scanner->parts.inputs[scanner->input_index],
			   is_first ? header->data_start : 0,
			   is_first ? header->data_end : UINT64_MAX, header->facts.swap,
			   &header->warnings, &scanner->error);
	scanner->stream.is_sparse = scanner->builder.is_sparse;
	scanner->stream.may_hold_text = header->facts.is_pipe_mode;
	scanner->reported_position = 0;
}

struct record_scanner *record_scanner_create(const struct record_scanner_parts *parts)
{
	struct record_scanner *scanner = mem_zeroed(1, sizeof(*scanner));

	scanner->parts = *parts;
	scanner->header = parts->header;
	block_builder_init(&scanner->builder, parts->store, &scanner->error);
	scanner->timeline =
		(struct timeline){ .header = parts->header, .processes = parts->processes };
	sample_joiner_init(&scanner->timeline.joiner, &scanner->builder, parts->header);
	scanner->stateful.timeline = &scanner->timeline;
	scan_initial_records(scanner);
	open_stream(scanner);
	return scanner;
}

void record_scanner_destroy(struct record_scanner *scanner)
{
	if (!scanner)
		return;
	timeline_finish(&scanner->timeline);
	stateful_samples_deinit(&scanner->stateful);
	block_builder_deinit(&scanner->builder);
	unpacker_finish(&scanner->unpacker, &scanner->header->warnings);
	record_stream_deinit(&scanner->stream);
	buffer_deinit(&scanner->split_pieces);
	free(scanner->samples_by_event);
	free(scanner);
}

static void end_stream(struct record_scanner *scanner)
{
	struct warnings *warnings = &scanner->header->warnings;
	const char *damage = input_damage(scanner->stream.input);

	if (damage)
		warn(warnings, WARN_DAMAGED_WRAPPING, .detail = damage);
	scanner->failed |= scanner->stream.failed;
	unpacker_finish(&scanner->unpacker, warnings);
	record_stream_deinit(&scanner->stream);
	block_builder_cut(&scanner->builder);
	if (++scanner->input_index < scanner->parts.input_count) {
		open_stream(scanner);
	} else if (!scanner->failed && prepare_events(scanner)) {
		timeline_finish(&scanner->timeline);
		block_builder_cut(&scanner->builder);
		scanner->at_end = true;
	}
}

/* Stops when a block has been closed or a round has ended, since one may then be ready. */
static void scan_to_next_block(struct record_scanner *scanner)
{
	uint64_t closed = scanner->builder.closed_count;
	bool is_file = scanner->stream.fd >= 0;
	struct record record;

	while (closed == scanner->builder.closed_count && !scanner->builder.failed &&
	       !scanner->failed) {
		if (!record_stream_next(&scanner->stream, &record)) {
			end_stream(scanner);
			return;
		}
		if (record.type == PERF_RECORD_SAMPLE) {
			if (!scanner->samples_by_event && !prepare_events(scanner))
				continue;
			scan_sample(scanner, &record, is_file);
			if (is_file && closed == scanner->builder.closed_count)
				scan_samples_like(scanner, &record);
			continue;
		}
		scan_record(scanner, &record);
		skip_payload(scanner, &record);
		if (scanner->timeline.sealed_below < scanner->timeline.open_from)
			break;
	}
	timeline_catch_up(&scanner->timeline);
	scanner->builder.version_floor = scanner->timeline.open_from;
	progress_advance(scanner->parts.progress,
			 scanner->stream.position - scanner->reported_position);
	scanner->reported_position = scanner->stream.position;
}

static struct block *take_ready_block(struct record_scanner *scanner)
{
	if (scanner->at_end)
		return block_builder_release(&scanner->builder, UINT64_MAX);
	if (!scanner->timeline.sealed_below ||
	    !record_scanner_samples_of(scanner, scanner->first_event))
		return NULL;
	return block_builder_release(&scanner->builder, scanner->timeline.sealed_below - 1);
}

bool record_scanner_next_block(struct record_scanner *scanner, struct block **block,
			       struct error *err)
{
	while (!scanner->failed && !scanner->builder.failed) {
		*block = take_ready_block(scanner);
		if (*block || scanner->at_end)
			return true;
		if (!job_goes_on(&scanner->error))
			scanner->failed = true;
		else if (!timeline_advance(&scanner->timeline))
			scan_to_next_block(scanner);
	}
	*block = NULL;
	*err = scanner->error;
	return false;
}

uint64_t record_scanner_oldest_version(const struct record_scanner *scanner)
{
	uint64_t oldest = MIN(scanner->timeline.sealed_below,
			      sample_joiner_oldest_version(&scanner->timeline.joiner));

	return MIN(oldest, block_builder_oldest_floor(&scanner->builder));
}

uint64_t record_scanner_samples_of(const struct record_scanner *scanner, size_t event)
{
	if (event >= scanner->header->events.recorded_count)
		return scanner->timeline.joiner.waits;
	return scanner->samples_by_event ? scanner->samples_by_event[event] : 0;
}
