#include "query/stack_tally.h"

void stack_tally_merge(struct stack_tally *into, const struct stack_tally *from)
{
	for (size_t i = 0; i < TRUNCATION_COUNT; i++)
		into->samples[i] = saturating_add(into->samples[i], from->samples[i]);
	cost_add(&into->broken, from->broken);
}

uint64_t stack_tally_all(const struct stack_tally *tally)
{
	return saturating_add(stack_tally_broken(tally),
			      saturating_add(tally->samples[TRUNCATION_NONE],
					     tally->samples[TRUNCATION_UNKNOWN]));
}

uint64_t stack_tally_broken(const struct stack_tally *tally)
{
	uint64_t samples = 0;

	for (enum truncation cause = 0; cause < TRUNCATION_COUNT; cause++)
		if (truncation_is_broken(cause))
			samples = saturating_add(samples, tally->samples[cause]);
	return samples;
}
