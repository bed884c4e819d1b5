/* Cuts a wait down to the parts of it that a query has selected. */
#pragma once

#include "query/ranges/range_index.h"
#include "query/selection.h"

struct wait_clipper {
	const struct selection *selection;
	struct time_range window;
	const struct range_index *ranges; /* or NULL */
	bool cuts_at_every_range;	  /* so that no piece lies in two segments */
};

/* What is left of a wait, to be taken piece by piece. */
struct wait_remainder {
	const struct wait_clipper *clipper;
	const struct sample *whole;
	uint64_t from;
	uint64_t to;   /* the first nanosecond after it */
	bool is_point; /* it has no extent to cut, and counts whole at its time */
};

/* False if the window and the selected states leave nothing of it. */
bool wait_clip_begin(struct wait_remainder *rest, const struct wait_clipper *clipper,
		     const struct sample *whole);
/* Sets the time and the weight of `piece`, a copy of the whole, and points it at `wait`. */
bool wait_clip_next(struct wait_remainder *rest, struct sample *piece, struct wait *wait);
