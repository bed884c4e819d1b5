#include "ingest/sample_run.h"

struct sample_run sample_run_take(struct record_stream *stream, struct sample_run_limits limits)
{
	const uint8_t *const bytes = stream->next;
	const size_t left = stream->left;
	const size_t id_offset = limits.events->id_offset;
	const size_t least_size = MAX(limits.time_offset, id_offset) + sizeof(uint64_t);
	const size_t starts = MIN(saturating_sub(limits.start_before, stream->position),
				  saturating_sub(left, RECORD_HEADER_SIZE));
	struct sample_run run = { .times = TIME_RANGE_EMPTY };

	if (stream->swap || !limits.time_offset)
		return run;
	while (run.size < starts) {
		struct record record = record_at(bytes + run.size, false);

		if (record.type != PERF_RECORD_SAMPLE || record.size < least_size ||
		    record.size > left - run.size ||
		    (id_offset && load_u64(record.bytes + id_offset, false) != limits.id))
			break;

		uint64_t time = load_u64(record.bytes + limits.time_offset, false);
		if (!time_range_holds(limits.times, time))
			break;
		prefetch_past_record(record.bytes, record.size);
		time_range_include(&run.times, time);
		run.has_kernel_sample |= record_cpu_mode(&record) == PERF_RECORD_MISC_KERNEL;
		run.size += record.size;
		run.count++;
	}
	stream->next += run.size;
	stream->left -= run.size;
	stream->position += run.size;
	return run;
}
