/* All that a recording says about itself, as opposed to its stream of samples and changes. */
#pragma once

#include "base/arch.h"
#include "base/buffer.h"
#include "base/time_list.h"
#include "base/time_range.h"
#include "base/warnings.h"
#include "ingest/catalog.h"
#include "ingest/events.h"

/* Unknown strings are NULL. */
struct recording_facts {
	bool by_simpleperf;
	bool is_pipe_mode;
	bool swap;
	bool traces_off_cpu;
	bool uses_monotonic_clock;

	enum arch arch;
	const char *machine; /* as uname -m gave it */
	const char *hostname;
	const char *kernel_release;
	const char *recorder_version;
	const char *cpu_model;
	const char *command_line;
	const char *clock;
	const char *app_package;
	const char *device;
	int64_t modified_at;		/* of the file, in seconds; 0 for a pipe */
	struct time_range stated_times; /* zeros unless the recorder filled them in */
	uint32_t cpu_count;
	uint64_t pac_mask;
	uint64_t samples_lost_in_recorder;

	const char *kernel_anchor_symbol;
	uint64_t kernel_anchor_address;
	uint64_t kernel_text_end;
	const char *kallsyms;
	size_t kallsyms_size;

	/* From the recording's clock to TSC ticks, for jitdump files. Absent when tsc_mult is 0. */
	uint64_t tsc_shift;
	uint64_t tsc_mult;
	uint64_t tsc_zero;
};

/*
 * The scanner's tallies: final once it has reached the end. It writes them at every record, so they
 * share no cache line with what workers read.
 */
struct recording_counts {
	_Alignas(64) uint64_t sample_records;
	uint64_t lost_records; /* of any kind, when a ring buffer was full */
	uint64_t lost_samples;
	uint64_t throttles;
	uint64_t unknown_records;
	uint64_t malformed_records;
	uint64_t stray_samples; /* whose id no event lists */
	uint64_t late_records;	/* older than perf's round markers allow */
	uint64_t trace_bytes;	/* of Intel PT, ETM and the like */
	bool saw_kernel_sample;
	struct time_range sample_times;
};

struct header {
	struct recording_counts counts;
	struct recording_facts facts;
	struct events events;
	struct catalog catalog;
	struct warnings warnings;
	time_list loss_times; /* when the kernel said that it had just lost records */
	/* As recorded, for those who want more than the facts. The texts are the catalog's. */
	string_list command_words;
	string_list meta_info; /* simpleperf's keys, each followed by its value */

	uint64_t data_start;
	uint64_t data_end; /* UINT64_MAX when the records go on to the end of the input */
	bool is_directory; /* of `perf record --threads` */
	struct buffer initial_records; /* to apply before the data */
	bool orders_by_time;	       /* rather than by position; known from the first record on */
	/* Workers now read the facts and the events, so nothing may change them any more. */
	bool is_frozen;
};

void header_init(struct header *header);
void header_deinit(struct header *header);
