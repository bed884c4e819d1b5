/* Names for a text table: without their parameters, wherever that leaves them distinct. */
#pragma once

#include "base/interner.h"
#include "base/map.h"
#include "reports/report.h"

/* Start with { report }. Add every frame that will be shown, and then ask. */
struct brief_names {
	const struct report *report;
	struct interner briefs;
	struct map brief_by_name;    /* name_id to the brief's id + 1 */
	ARRAY(uint32_t) name_counts; /* by the brief's id */
};

void brief_names_deinit(struct brief_names *names);
void brief_names_add(struct brief_names *names, uint32_t frame);
/* The whole name in any format but text. */
const char *brief_names_get(const struct brief_names *names, uint32_t frame);
