/* Ranges from an event that begins them to one that ends them, in the same thread. */
#pragma once

#include "query/ranges/hits.h"

/* Takes the hits as hits_find gives them. Pairs that make no range are an ERROR_NO_MATCH. */
bool pairs_make_ranges(struct query *query, const struct profile_scan *scan, const hit_list *hits,
		       range_list *ranges, uint32_t name, struct error *err);
