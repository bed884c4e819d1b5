/* Which functions each side has at all: what a change removed, added or renamed. */
#pragma once

#include "reports/comparison/comparison.h"

/* Of a function or a pattern, by side and over all its runs. */
struct footprint {
	uint64_t total[SIDE_COUNT]; /* samples */
	uint64_t self[SIDE_COUNT];
};

struct presence {
	struct comparison *comparison;
	ARRAY(struct footprint) frames;	   /* by frame of the query */
	ARRAY(struct footprint) functions; /* by stable frame */
};

void presence_init(struct presence *presence, struct comparison *comparison);
void presence_deinit(struct presence *presence);

/* That of the function with the most samples, among those that match, on each side. */
struct footprint presence_of_pattern(const struct presence *presence,
				     const struct pattern *pattern);

/* Whether the head has none of it, and the base too much for that to be chance. */
bool presence_has_vanished(const struct presence *presence, const struct footprint *footprint);

/* The function of the head alone that is most like what has vanished; or NULL. */
const char *presence_successor(const struct presence *presence, const struct footprint *vanished);
/* The function with the most samples among those that have vanished; or NULL. */
const char *presence_largest_vanished(const struct presence *presence, uint64_t min_samples);
