/* Adds up the samples of a snapshot by stack, so that a query decides once for each stack. */
#pragma once

#include "profile/sources/named.h"
#include "profile/sources/snapshot/chunk.h"
#include "profile/sources/snapshot/names.h"
#include "profile/sources/stack_sum.h"

/* One worker's. */
struct stack_sums {
	struct stack_sum *totals; /* by stack, as is the next */
	uint8_t *kinds;		  /* of its samples: their event and truncation, plus one */
	size_t count;
};

void stack_sums_init(struct stack_sums *sums, const struct snapshot_names *names);
void stack_sums_deinit(struct stack_sums *sums);

/* Takes the stack of a sample that is about to be added, from a copy of its column. */
static inline void stack_sums_prefetch(const struct stack_sums *sums, struct cursor *stacks)
{
	uint64_t stack = cursor_varint(stacks);

	prefetch(&sums->totals[MIN(stack, sums->count)]);
}

/* For a sound sample that is no wait. False if it must go alone. */
static inline bool stack_sums_add(struct stack_sums *sums, const struct packed_sample *sample)
{
	const uint64_t *fields = sample->fields;
	struct stack_sum *total = &sums->totals[fields[FIELD_STACK]];
	uint8_t *known = &sums->kinds[fields[FIELD_STACK]];
	uint32_t kind =
		(uint32_t)(fields[FIELD_EVENT] * TRUNCATION_COUNT + fields[FIELD_TRUNCATION]) + 1;

	/* The last test is for a known and other kind. Two branches there would be unpredictable.
	 */
	if (fields[FIELD_SAMPLES] != 1 || fields[FIELD_WEIGHT] > UINT32_MAX || kind > UINT8_MAX ||
	    total->samples == UINT32_MAX || MIN((uint32_t)*known, *known ^ kind))
		return false;
	*known = (uint8_t)kind;
	stack_sum_add(total, fields[FIELD_WEIGHT]);
	return true;
}

/* Gives the sink the totals of the stacks from `first` to before `end`, over all the sums. */
void stack_sums_deliver(const struct stack_sums *sums, size_t count, const struct profile *profile,
			const struct snapshot_names *names, size_t first, size_t end,
			struct sample_sink *sink);
