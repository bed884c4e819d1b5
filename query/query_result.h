/* The engine's bookkeeping for a query, and the warnings that follow from it. */
#pragma once

#include "query/query.h"

/* Fails when the visit's events cannot be added to those of earlier sources. */
bool outcome_enter(struct query *query, const struct visit *visit, struct error *err);
void outcome_leave(struct query *query, const struct visit *visit);
/* After the last source. */
void outcome_conclude(struct query *query);
/* Warns if the pattern, which may be NULL, has hit its limit of effort. */
void outcome_check_pattern(struct outcome *outcome, const struct pattern *pattern);

/* Words for a cause of truncation: a JSON key, the cause, and its remedy. */
struct truncation_words {
	const char *key;
	const char *cause;
	const char *remedy;
};

const struct truncation_words *truncation_words(enum truncation truncation);
