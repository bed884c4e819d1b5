/* One recording of a comparison: the projection that puts all metrics to it in one reading. */
#pragma once

#include "profile/stack_table.h"
#include "query/query.h"
#include "reports/comparison/metric.h"
#include "reports/flame/sample_log.h"

/* Of the frames of samples, but for the kernel's. */
struct name_counts {
	uint64_t all;
	uint64_t unresolved;
};

/* The samples of a run that have one frame of the query's table. */
struct frame_samples {
	uint32_t frame;
	uint64_t total;
	uint64_t self;
};

/* What the recorder noted of the machine, by the keys of RUN_FACT_KEYS. */
enum run_fact { RUN_CPU_MODEL, RUN_CPUS, RUN_KERNEL, RUN_HOST, RUN_RECORDER, RUN_FACT_COUNT };
extern const char *const RUN_FACT_KEYS[RUN_FACT_COUNT];

/* What all runs of a comparison share. */
struct run_plan {
	const struct metric *metrics; /* borrowed */
	size_t metric_count;
	struct frame_grouping grouping; /* by stable name */
	/*
	 * NULL, or where the stacks of the one metric go, from its match down and in stable frames.
	 * Their group is the thread or layer; see run_take_stacks.
	 */
	struct stack_table *stacks;
	/* NULL, or where the same go for a page: in the query's frames, and with time blocks as
	 * times. */
	struct sample_log *log;
	bool is_for_folded_text; /* those stacks are then grouped by thread, unless by layer */
	uint32_t run_count;
	unsigned workers; /* that the runs were read with */
	bool skips_waits; /* leaves waits unread where a profile has running time too */
};

struct run {
	struct query query;
	char *path;	   /* for one of several runs of a snapshot, "SNAPSHOT:RECORDING" */
	size_t file;	   /* its place among the paths of its side */
	const char *label; /* from `pack --label`; or NULL */
	bool knows_inlined_calls;
	uint64_t elapsed; /* from its first sample to its last, within the window; 0 if unknown */
	char *window;	  /* as window_describe gives it */
	struct metric_table *tables;	    /* by metric */
	ARRAY(struct frame_samples) frames; /* one may stand several times */

	/* For telling whether runs can be compared. */
	const char *facts[RUN_FACT_COUNT]; /* NULL when unknown, as are the next two */
	const char *packed_selection;
	const char *rate;	  /* such as "4000 Hz" */
	bool was_cut_short;	  /* its command left processes running */
	bool is_uncounted;	  /* its number of samples is lost */
	struct name_counts names; /* with all samples counting alike, however deep */
	struct interner binaries; /* without their folders */
	ARRAY(struct name_counts) names_by_binary; /* with frames counted as they occur */

	struct run_plan *plan;
	uint32_t number; /* among those of both sides */
	bool is_base;
	struct time_range blocked; /* what the time blocks divide */
};

/*
 * For the profile's chosen run. Asks what `like` asks, and borrows the plan. A run that `is_alone`
 * on its side also measures its time blocks.
 */
struct run *run_create(const struct profile *profile, const struct query *like,
		       struct run_plan *plan, bool is_base, bool is_alone);
void run_destroy(struct run *run);

/* Forgets what runs have added to it. */
void run_plan_restart(struct run_plan *plan);
/* The stacks of all runs, with the rows of the base marked. The caller frees the array. */
stack_rows run_take_stacks(struct run_plan *plan);

static inline const struct event_total *run_total(const struct run *run)
{
	return query_result_total(&run->query.result);
}
