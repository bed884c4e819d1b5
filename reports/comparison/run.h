/* One recording of a comparison: the projection that puts all metrics to it in one reading. */
#pragma once

#include "query/query.h"
#include "reports/comparison/metric.h"

/* Of the frames of samples. */
struct name_counts {
	uint64_t all;
	uint64_t unresolved;
};

struct run {
	struct query query; /* the caller gives it its frames and settings */
	const char *path;
	struct metric_table *tables; /* by metric */

	/* For telling whether runs can be compared. */
	const char *rate;	  /* such as "4000 Hz"; NULL when unknown */
	bool is_uncounted;	  /* its number of samples is lost */
	struct name_counts names; /* with all samples counting alike, however deep */
	struct interner binaries; /* without their folders */
	ARRAY(struct name_counts) names_by_binary; /* with frames counted as they occur */

	const struct metric *metrics;
	size_t metric_count;
	struct frame_table *stable;
	bool has_blocks;
	struct time_range blocked; /* what the blocks divide */
	struct projection projection;
};

/* Borrows everything. A run that `is_alone` on its side also measures its time blocks. */
struct run *run_create(const char *path, const struct metric *metrics, size_t metric_count,
		       struct frame_table *stable, bool is_alone);
void run_destroy(struct run *run);

static inline const struct event_total *run_total(const struct run *run)
{
	return query_result_total(&run->query.result);
}
