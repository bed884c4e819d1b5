#include "reports/waits/idleness.h"

enum {
	/* About what a thread runs between two waits at the least, where no sample shows it. */
	NANOSECONDS_PER_WAKEUP = 10000,
	EVENT_LOOP_DISCOUNT = 10,
	/* One to start a pool and one to end it. More mean that it was given work. */
	IDLE_WAKEUPS_MAX = 2,
	IDLE_WORK_PERCENT_MAX = 2,
	IDLE_SLEEP_PERCENT_MIN = 75,
	POOL_THREADS_MIN = 2,
};

struct thread_life {
	double running;
	double waiting;
	double blocked; /* on locks and disks */
	double asleep;	/* in any other way */
	double wakeups; /* by other threads */
	uint32_t run;
};

static uint64_t time_asleep(const struct wait_site *site, const struct wait_sums *sums)
{
	return site->kind == WAIT_FOR_LOCK ?
		       0 :
		       saturating_add(sums->states[WAIT_SLEEPING], sums->states[WAIT_UNKNOWN]);
}

/* By thread. The caller frees them. */
static struct thread_life *sum_up_lives(struct idleness_input input)
{
	const struct wait_tally *tally = input.tally;
	struct thread_life *lives = mem_zeroed(tally->running.count + 1, sizeof(*lives));

	for (size_t i = 0; i < tally->running.count; i++)
		lives[i].running = (double)tally->running.items[i];
	for (size_t i = 0; i < tally->sums.count; i++) {
		const struct wait_site *site = wait_tally_site(tally, i);
		const struct wait_sums *sums = &tally->sums.items[i];
		struct thread_life *life = &lives[wait_tally_thread_of(tally, i)];
		double asleep = (double)time_asleep(site, sums);

		life->run = site->thread.run;
		life->running += (double)sums->cost.samples * NANOSECONDS_PER_WAKEUP;
		life->waiting += (double)sums->cost.weight;
		life->asleep += asleep;
		life->blocked +=
			(double)sums->cost.weight - (double)sums->states[WAIT_RUNNABLE] - asleep;
		if (waker_is_thread(input.frames, site->waker))
			life->wakeups += (double)sums->cost.samples;
	}
	return lives;
}

static bool is_idle(const struct thread_life *life, double elapsed)
{
	return life->wakeups <= IDLE_WAKEUPS_MAX &&
	       100 * life->asleep >= IDLE_SLEEP_PERCENT_MIN * elapsed &&
	       100 * (life->running + life->blocked) <= IDLE_WORK_PERCENT_MAX * life->asleep;
}

/* Sites with one call from one function. */
static uint64_t place_of(const struct wait_site *site)
{
	return map_pair(site->frames[0], site->call);
}

/* For each thread that idles, the place where it spends over half of its waiting, plus one. */
static uint64_t *find_idle_places(struct idleness_input input, const struct thread_life *lives)
{
	const struct wait_tally *tally = input.tally;
	uint64_t *places = mem_zeroed(tally->running.count + 1, sizeof(*places));
	struct interner keys = { 0 };
	ARRAY(double) weights = { 0 };
	double longest_life = 0;

	for (size_t i = 0; i < tally->running.count; i++)
		longest_life = MAX(longest_life, lives[i].waiting);
	for (size_t i = 0; i < tally->sums.count; i++) {
		uint64_t key[] = { wait_tally_thread_of(tally, i),
				   place_of(wait_tally_site(tally, i)) };
		const struct thread_life *life = &lives[key[0]];

		if (!is_idle(life, input.elapsed ? (double)input.elapsed[life->run] : longest_life))
			continue;

		uint32_t index = interner_add(&keys, key, sizeof(key));
		array_extend(&weights, index + 1);
		weights.items[index] += (double)tally->sums.items[i].cost.weight;
		if (2 * weights.items[index] > life->waiting)
			places[key[0]] = key[1] + 1;
	}
	interner_deinit(&keys);
	array_free(&weights);
	return places;
}

/* If nothing else is left, the pools are all that there is to tell, and so they stay rows. */
static void mark_pools(struct idleness_input input, const struct thread_life *lives,
		       struct site_verdict *verdicts)
{
	const struct wait_tally *tally = input.tally;
	AUTO_FREE uint64_t *places = find_idle_places(input, lives);
	struct map threads_by_place = { 0 };
	bool leaves_any = false;

	for (size_t i = 0; i < tally->running.count; i++)
		if (places[i])
			++*map_at(&threads_by_place, places[i]);
	for (size_t i = 0; i < tally->sums.count; i++) {
		uint64_t place = places[wait_tally_thread_of(tally, i)];

		verdicts[i].is_of_idle_pool = map_get(&threads_by_place, place) >= POOL_THREADS_MIN;
		leaves_any |= !verdicts[i].is_of_idle_pool;
	}
	for (size_t i = 0; !leaves_any && i < tally->sums.count; i++)
		verdicts[i].is_of_idle_pool = false;
	map_deinit(&threads_by_place);
}

struct site_verdict *idleness_judge(struct idleness_input input)
{
	const struct wait_tally *tally = input.tally;
	struct site_verdict *verdicts = mem_zeroed(tally->sums.count + 1, sizeof(*verdicts));
	AUTO_FREE struct thread_life *lives = sum_up_lives(input);
	double busiest = 1;

	for (size_t i = 0; i < tally->running.count; i++)
		busiest = MAX(busiest, lives[i].running);
	for (size_t i = 0; i < tally->sums.count; i++) {
		const struct wait_site *site = wait_tally_site(tally, i);
		const struct wait_sums *sums = &tally->sums.items[i];
		uint64_t asleep = time_asleep(site, sums);
		double share = lives[wait_tally_thread_of(tally, i)].running / busiest /
			       (site->kind == WAIT_FOR_WORK ? EVENT_LOOP_DISCOUNT : 1);
		double counted = (double)asleep * share;

		verdicts[i].holding_up = saturating_sub(sums->cost.weight, asleep) +
					 (counted < (double)asleep ? (uint64_t)counted : asleep);
	}
	mark_pools(input, lives, verdicts);
	return verdicts;
}
