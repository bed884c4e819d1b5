/*
 * The reports that find a pattern in each stack and rank a short path from there: split, callers
 * and owners. They differ only in how they choose that path.
 */
#pragma once

#include "query/paths.h"
#include "reports/report.h"

/* Borrowed. */
struct path_question {
	const struct pattern *pattern;
	size_t depth;
	const struct pattern *skip; /* for owners, as is the next */
	bool leaf_only;
};

/* One worker's state. */
struct path_part {
	const struct path_question *question;
	struct matcher pattern;
	struct matcher skip;
	uint32_t end_mark;
	ARRAY(uint32_t) path; /* the frame that matched, and then the row's path */
	struct paths paths;
};

struct path_kind {
	const char *title;     /* which the pattern completes */
	const char *column;    /* the title of the paths */
	const char *separator; /* between the frames of a path */
	const char *end_mark;
	/* Counts the sample with path_part_count if it matches. */
	void (*add)(void *path_part, const struct sample *sample);
};

struct report *path_report_create(const struct path_kind *kind,
				  const struct path_question *question);

static inline void path_part_start(struct path_part *part, uint32_t matched_frame)
{
	part->path.count = 0;
	array_push(&part->path, matched_frame);
}

static inline bool path_part_is_full(const struct path_part *part)
{
	return part->path.count > part->question->depth;
}

static inline void path_part_count(struct path_part *part, const struct sample *sample)
{
	paths_add(&part->paths, part->path.items, part->path.count, sample->cost);
}

struct report *split_create(const struct path_question *question);
struct report *callers_create(const struct path_question *question);
struct report *owners_create(const struct path_question *question);
