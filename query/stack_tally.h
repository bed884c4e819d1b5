/* Counts samples by how their stacks end. */
#pragma once

#include "profile/sample.h"

/* A zeroed one is empty. */
struct stack_tally {
	uint64_t samples[TRUNCATION_COUNT];
	struct cost broken; /* of the first slot only, since other events have other units */
};

static inline void stack_tally_add(struct stack_tally *tally, const struct sample *sample)
{
	uint64_t *samples = &tally->samples[sample->truncation];

	*samples = saturating_add(*samples, sample->cost.samples);
	if (truncation_is_broken(sample->truncation) && !sample->slot)
		cost_add(&tally->broken, sample->cost);
}

void stack_tally_merge(struct stack_tally *into, const struct stack_tally *from);

/* Both count the samples of all events. */
uint64_t stack_tally_all(const struct stack_tally *tally);
uint64_t stack_tally_broken(const struct stack_tally *tally);
