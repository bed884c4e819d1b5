/*
 * Where the samples of one profile lie in the functions that match. A sample counts once for a line
 * however often its stack passes through it, so cost is kept for each distinct set of sites.
 */
#pragma once

#include "base/interner.h"
#include "profile/sample.h"
#include "query/matcher.h"
#include "symbolize/code/site.h"

struct sampled_site {
	struct code_site code; /* zeroed for a file that came with names */
	uint32_t is_leaf;      /* the cost is the function's own */
	uint32_t frame_count;
	/* The matched frame, after any calls that a snapshot has as inlined into it there. */
	uint32_t frames[];
};

struct site_tally {
	struct matcher matcher;
	struct interner sites;	  /* of struct sampled_site */
	struct interner sets;	  /* of site ids, sorted */
	ARRAY(struct cost) costs; /* by set */
	ARRAY(uint32_t) set;
	struct buffer site;
};

struct site_tally *site_tally_create(const struct pattern *pattern,
				     const struct frame_table *frames);
void site_tally_destroy(struct site_tally *tally);

void site_tally_add(struct site_tally *tally, const struct sample *sample);
void site_tally_merge(struct site_tally *into, const struct site_tally *from);

static inline const struct sampled_site *site_tally_site(const struct site_tally *tally,
							 uint32_t id)
{
	return tally->sites.entries.items[id].bytes;
}

static inline const uint32_t *site_tally_set(const struct site_tally *tally, size_t id,
					     size_t *count)
{
	*count = tally->sets.entries.items[id].size / sizeof(uint32_t);
	return tally->sets.entries.items[id].bytes;
}
