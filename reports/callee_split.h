/* Prints what MobileGL's callee_split.py prints, quirks included, so that old numbers compare. */
#pragma once

#include "reports/report.h"

/* Borrowed. The patterns are plain substrings. */
struct callee_split_question {
	const char *function;
	const struct pattern *pattern;
	size_t depth;
	bool by_leaf;
	const struct pattern *noise;  /* of callee_split_noise_words */
	const struct pattern *anchor; /* NULL without a tail */
	uint64_t tail_nanoseconds;
};

const char *const *callee_split_noise_words(size_t *count);

struct report *callee_split_create(const struct callee_split_question *question);
