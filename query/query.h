/*
 * One question to a profile. A projection reduces each selected sample to the little that its
 * report needs, so memory follows the answer and not the input.
 */
#pragma once

#include "query/event_agreement.h"
#include "query/event_choice.h"
#include "query/ranges/range.h"
#include "query/selection.h"
#include "query/stack_tally.h"
#include "query/window.h"

struct frame_filter;
struct inlining_survey;
struct query;

/* What a query has of the profile that is being read. */
struct profile_scan {
	struct profile *profile;
	struct anchors *anchors;
	const struct warnings *warnings;   /* of the profile; only for `leave` */
	struct map threads;		   /* that --thread-of selects, by thread_key */
	const struct frame_filter *filter; /* for the frame_translator of each pass */
	struct event_choice events;
	struct time_range window;		  /* TIME_RANGE_ALL when none was asked for */
	struct range_set *ranges;		  /* NULL when none were */
	const struct profile_event *marker_event; /* or NULL */
	const struct profile_event *end_event;	  /* likewise */
};

/* The result must not depend on how samples are shared out among parts, nor on frame ids. */
struct projection {
	enum event_coverage coverage;
	bool needs_callers; /* to warn when the recording has none */
	bool shows_totals;  /* it can do without callers, but some of its costs include callees */
	bool takes_totals;  /* `add` looks only at stack, slot and cost, so samples may come summed
			     */
	bool skips_callers; /* it looks no further than the leaf's function */
	bool needs_addresses;
	bool stores_inlined; /* gets the inlined calls that a later report may ask for */
	bool needs_wakers;
	bool needs_fields;
	bool needs_index;     /* `enter` then knows the profile's times, and may make passes */
	bool compares_ranges; /* also receive samples of ranges under the threshold, to compare with
			       */

	/* Optional. Before each profile is read; may narrow the window. */
	bool (*enter)(struct query *query, struct profile_scan *scan, struct error *err);
	/* A worker's part of the result, for one profile. Called on the worker's thread. */
	void *(*begin)(struct query *query);
	void (*add)(void *part, const struct sample *sample);
	/*
	 * Only for a projection that needs time order. What a part has been given since its last
	 * flush is in order, and is next. Called for one part at a time.
	 */
	void (*flush)(void *part);
	/*
	 * Adds the part to the result and frees it. Called for one part at a time. Optional where
	 * the one part is the result.
	 */
	void (*merge)(struct query *query, void *part);
	/* Optional. After each profile, while it is still open. */
	void (*leave)(struct query *query, struct profile_scan *scan);
};

static inline bool projection_needs_time_order(const struct projection *projection)
{
	return projection->flush != NULL;
}

static inline bool projection_counts_callers(const struct projection *projection)
{
	return projection->needs_callers || projection->shows_totals;
}

struct event_total {
	struct event_slot event; /* the strings are the result's */
	struct cost cost;
};

/* One for each run that was read. */
struct profile_window {
	const char *path;	  /* the result's */
	struct time_range times;  /* of its samples */
	struct time_range window; /* empty if it has no samples or no times */
};

/* The self cost of a binary's code that has no name. */
struct nameless_binary {
	const char *path;
	uint64_t weight;
	bool is_stripped;
};

/* What every query finds out, whatever its projection, over all profiles. */
struct query_result {
	bool failed;
	struct error error;

	ARRAY(struct event_total) totals; /* by slot; all that was selected */
	ARRAY(struct profile_window) windows;
	struct event_agreement agreement;
	string_list other_events; /* that have samples, and were left out */
	uint64_t sample_records;
	uint64_t lost;
	struct stack_tally stacks;	    /* of the selected samples */
	struct stack_tally filtered_stacks; /* of those that only their frames kept out */
	uint64_t heaviest_sample;
	ARRAY(struct nameless_binary) nameless; /* by binary id */
	struct range_totals *ranges;		/* NULL when none were asked for */
	struct warnings warnings;
	struct arena arena;
};

struct query {
	struct projection projection;
	/* Borrowed, as is all that the next four point to. The samples' ids refer to it. */
	struct frame_table *frames;
	struct selection selection;
	struct event_request events;
	struct window_request window;
	struct range_request ranges;
	bool weighs_by_samples; /* each weight is then a count, in the unit "samples" */

	pattern_list patterns; /* all that it and its projection use, to find inlined calls by */
	bool finds_code_in_library; /* the program's calls that were inlined into library templates
				     */

	const struct inlining_survey *inlining; /* NULL, or more inlined calls to keep */

	struct query_result result;
};

/* The same selection under another projection, with no result yet. */
static inline struct query query_like(const struct query *other, struct projection projection)
{
	struct query query = *other;

	query.projection = projection;
	query.result = (struct query_result){ 0 };
	return query;
}

void query_result_deinit(struct query_result *result);

/*
 * Of the first slot, which is the only one of most queries. Valid once a profile has been entered.
 */
static inline const struct event_total *query_result_total(const struct query_result *result)
{
	return &result->totals.items[0];
}
