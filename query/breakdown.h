/*
 * A way to share samples out among rows. `split`, `callers`, `owners`, `top` and `layers` each have
 * one function from a stack to its rows, and `diff` and `gate` compare through the same ones.
 */
#pragma once

#include "query/frame_grouping.h"
#include "query/matcher.h"
#include "query/recent_sums.h"
#include "query/rules/layers.h"

#define SELF_MARK "<self>"

/* The rows that one sample counts for; none if `count` is 0. */
struct sample_rows {
	const uint32_t *ids;
	uint32_t count; /* which lets the struct be passed in registers */
	/*
	 * The ids are then the key of one row. Else they are frames, leaf first: the group of each
	 * is a row, and the first gets the self cost.
	 */
	bool is_path;
	bool is_unmatched; /* the row collects what no rule matched */
};

struct classifier;

/* Borrows everything. Each function says which of the fields it reads. */
struct breakdown {
	struct sample_rows (*find_rows)(struct classifier *classifier, const struct sample *sample);
	const struct pattern *match;
	const struct pattern *skip;
	const struct pattern *runtime; /* skipped too, unless that leaves no owner */
	const struct pattern *sealed;  /* all that it calls is skipped */
	bool leaf_only;
	bool with_callees;
	size_t depth;	      /* of a path, after the frame that matched */
	const char *end_mark; /* stands in a path where the stack has no more frames */
	const struct layers *layers;
	enum layer_choice layer_choice;
};

/* A breakdown at work on one worker. */
struct classifier {
	const struct breakdown *breakdown;
	struct frame_grouper grouper;
	struct matcher match;
	struct matcher skip;
	struct matcher runtime;
	struct matcher sealed;
	struct layer_finder layer_finder;
	uint32_t end_mark;
	ARRAY(uint32_t) layer_marks;
	ARRAY(uint32_t) path;
	size_t match_level; /* of the last sample, from its leaf, if find_rows drops what is above
			     */

	struct row_table rows;
	struct recent_sums recent; /* settle them before reading rows with variance */
	ARRAY(uint32_t) sample_rows;
	struct cost left_out; /* has the match in its stack, and yet no row */
	ARRAY(uint32_t) row_plus_one_by_frame;
	ARRAY(uint32_t) row_plus_one_by_group;
	uint64_t samples_seen;
};

/* Its rows have the slots and the detail of `like`. */
void classifier_init(struct classifier *classifier, const struct breakdown *breakdown,
		     struct frame_grouper grouper, const struct row_table *like);
void classifier_deinit(struct classifier *classifier);

void classifier_count(struct classifier *classifier, struct sample_rows found,
		      const struct sample *sample, unsigned block);

/* Counts the sample in its slot. `block` is its time block. False if it has no rows. */
static inline bool classifier_add(struct classifier *classifier, const struct sample *sample,
				  unsigned block)
{
	struct sample_rows found = classifier->breakdown->find_rows(classifier, sample);

	if (found.count)
		classifier_count(classifier, found, sample, block);
	return found.count;
}

/* For find_rows. A path starts with the frame that matched. */
static inline void path_start(struct classifier *classifier, uint32_t frame)
{
	classifier->path.count = 0;
	array_push(&classifier->path, frame_grouper_get(&classifier->grouper, frame));
}

static inline bool path_is_full(const struct classifier *classifier)
{
	return classifier->path.count > classifier->breakdown->depth;
}

static inline void path_append(struct classifier *classifier, uint32_t frame)
{
	array_push(&classifier->path, frame_grouper_get(&classifier->grouper, frame));
}

/* Appends the end mark first, if that is wanted. */
static inline struct sample_rows path_finish(struct classifier *classifier, bool marks_end)
{
	if (marks_end)
		array_push(&classifier->path, classifier->end_mark);
	return (struct sample_rows){ classifier->path.items, classifier->path.count, true };
}
