/* Joins the samples of a marker function into its calls. */
#pragma once

#include "query/ranges/hits.h"

/* Leaves one hit for each call, timed at its end. Takes at least one, as hits_find gives them. */
bool calls_join(struct query *query, const struct profile_scan *scan, hit_list *hits,
		struct error *err);
