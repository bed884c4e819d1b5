#include "reports/waits/wait_tally.h"

/* Of two equally long waits the earlier one, so that the order of adding cannot show. */
static bool has_longer(const struct wait_sums *a, const struct wait_sums *b)
{
	if (a->longest != b->longest)
		return a->longest > b->longest;
	return a->longest_run != b->longest_run ? a->longest_run < b->longest_run :
						  a->longest_start < b->longest_start;
}

void wait_sums_merge(struct wait_sums *into, const struct wait_sums *from)
{
	cost_add(&into->cost, from->cost);
	for (size_t state = 0; state < WAIT_STATE_COUNT; state++)
		into->states[state] = saturating_add(into->states[state], from->states[state]);
	into->unfinished = saturating_add(into->unfinished, from->unfinished);
	if (has_longer(from, into)) {
		into->longest = from->longest;
		into->longest_start = from->longest_start;
		into->longest_run = from->longest_run;
	}
}

void wait_tally_deinit(struct wait_tally *tally)
{
	interner_deinit(&tally->sites);
	array_free(&tally->sums);
	interner_deinit(&tally->threads);
	array_free(&tally->running);
}

void wait_tally_add_running(struct wait_tally *tally, struct task_id thread, uint64_t weight)
{
	uint32_t index = interner_add(&tally->threads, &thread, sizeof(thread));

	array_extend(&tally->running, index + 1);
	tally->running.items[index] = saturating_add(tally->running.items[index], weight);
}

static void add_sums(struct wait_tally *tally, const struct wait_site *site,
		     const struct wait_sums *sums)
{
	uint32_t index = interner_add(&tally->sites, site, wait_site_size(site));

	if (index == tally->sums.count) {
		array_extend(&tally->sums, index + 1);
		wait_tally_add_running(tally, site->thread, 0);
	}
	wait_sums_merge(&tally->sums.items[index], sums);
}

void wait_tally_add_wait(struct wait_tally *tally, const struct wait_site *site,
			 const struct sample *sample)
{
	const struct wait *wait = sample->wait;
	struct wait_sums sums = {
		.cost = sample->cost,
		.longest = sample_longest_wait(sample),
		.longest_start = wait->is_total ? 0 : sample->time,
		.longest_run = sample->run,
		.unfinished = wait->gaps & WAIT_LACKS_END ? sample->cost.samples : 0,
	};

	for (enum wait_state state = 0; state < WAIT_STATE_COUNT; state++)
		sums.states[state] = wait_time_in(wait, state);
	add_sums(tally, site, &sums);
	if (wait->gaps & WAIT_LACKS_START) {
		tally->weight_without_start =
			saturating_add(tally->weight_without_start, sample->cost.weight);
		return;
	}
	if (wait->state == WAIT_UNKNOWN)
		tally->without_state = saturating_add(tally->without_state, sample->cost.samples);
	/* A new thread is runnable, and has no stack yet. */
	if (wait->gaps & WAIT_LACKS_STACK && wait->state != WAIT_RUNNABLE)
		tally->without_stack = saturating_add(tally->without_stack, sample->cost.samples);
}

void wait_tally_merge(struct wait_tally *into, const struct wait_tally *from)
{
	for (size_t i = 0; i < from->sums.count; i++)
		add_sums(into, wait_tally_site(from, i), &from->sums.items[i]);
	for (size_t i = 0; i < from->running.count; i++) {
		const struct task_id *thread = from->threads.entries.items[i].bytes;

		wait_tally_add_running(into, *thread, from->running.items[i]);
	}
	into->without_state = saturating_add(into->without_state, from->without_state);
	into->weight_without_start =
		saturating_add(into->weight_without_start, from->weight_without_start);
	into->without_stack = saturating_add(into->without_stack, from->without_stack);
}

uint32_t wait_tally_thread_of(const struct wait_tally *tally, size_t site)
{
	const struct task_id *thread = &wait_tally_site(tally, site)->thread;

	return interner_find(&tally->threads, thread, sizeof(*thread));
}
