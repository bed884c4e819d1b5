#include "reports/spans/ending_thread.h"

/* It may seem to wait at one end in so many, since two clocks never quite agree. */
enum { MISSED_ENDS_RATIO = 10 };

struct candidate {
	int32_t tid;
	struct time_range life;
	uint64_t ends_missed; /* that fall into its waits */
	uint64_t waiting;
};

struct search {
	struct pass pass;
	time_list ends;
	struct map index_by_tid; /* plus one */
	ARRAY(struct candidate) candidates;
};

static void *begin(struct pass *pass, unsigned worker)
{
	(void)worker;
	return CONTAINER_OF(pass, struct search, pass);
}

static bool note_sample(void *state, const struct sample *sample)
{
	struct search *search = state;
	struct time_range time = wait_extent(sample->time, sample->wait ? sample->wait->length : 0);

	if (sample->tid <= 0 || sample->time >= TIME_MADE_UP)
		return false;

	uint64_t *index = map_at(&search->index_by_tid, (uint64_t)sample->tid);
	if (!*index) {
		array_push(&search->candidates,
			   (struct candidate){ .tid = sample->tid, .life = time });
		*index = search->candidates.count;
	}

	struct candidate *candidate = &search->candidates.items[*index - 1];
	time_range_join(&candidate->life, time);
	if (time.to > time.from) {
		candidate->ends_missed += time_list_count_in(
			&search->ends, (struct time_range){ time.from + 1, time.to - 1 });
		candidate->waiting += time.to - time.from;
	}
	return false;
}

/* A thread that never stops is also running at every end, so one that waits in between wins. */
static const struct candidate *best_candidate(const struct search *search)
{
	const struct candidate *best = NULL;
	size_t needed = search->ends.count - search->ends.count / MISSED_ENDS_RATIO;

	if (search->candidates.count == 1)
		return search->candidates.items;
	array_for_each (candidate, &search->candidates) {
		size_t ends = time_list_count_in(&search->ends, candidate->life);

		if (!candidate->waiting || ends + 1 < needed + candidate->ends_missed ||
		    ends <= candidate->ends_missed)
			continue;
		if (!best || candidate->waiting > best->waiting ||
		    (candidate->waiting == best->waiting && candidate->tid < best->tid))
			best = candidate;
	}
	return best;
}

bool ending_thread_find(struct profile *profile, const range_list *ranges, uint64_t *thread,
			struct error *err)
{
	struct search search = {
		.pass = { .workers = 1, .to = UINT64_MAX, .begin = begin, .wants = note_sample }
	};

	array_for_each (range, ranges)
		if (!range->ending_thread)
			array_push(&search.ends, range->time.to);
	time_list_sort(&search.ends);

	bool ok = !search.ends.count || profile->ops->read(profile, &search.pass, err);
	const struct candidate *best = best_candidate(&search);
	*thread = best ? thread_as_owner((struct task_id){ .id = best->tid }) : 0;
	array_free(&search.ends);
	array_free(&search.candidates);
	map_deinit(&search.index_by_tid);
	return ok;
}
