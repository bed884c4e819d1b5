#include "reports/info/recording_stats.h"

void census_deinit(struct census *census)
{
	array_free(&census->events);
	map_deinit(&census->thread_index);
	array_free(&census->threads);
	array_free(&census->frames);
}

static void add_thread(struct census *census, const struct thread_census *added)
{
	uint64_t *index_plus_one =
		map_at(&census->thread_index, map_pair((uint32_t)added->pid, (uint32_t)added->tid));

	if (!*index_plus_one) {
		array_push(&census->threads, *added);
		*index_plus_one = census->threads.count;
		return;
	}

	struct thread_census *thread = &census->threads.items[*index_plus_one - 1];
	if (added->times.to != thread->times.to ? added->times.to > thread->times.to :
						  added->last_ordinal > thread->last_ordinal) {
		thread->name = added->name;
		thread->process = added->process;
		thread->last_ordinal = added->last_ordinal;
	}
	thread->samples += added->samples;
	time_range_join(&thread->times, added->times);
}

void census_add(struct census *census, const struct sample *sample)
{
	uint64_t samples = sample->cost.samples;
	struct thread_census thread = { sample->pid,	 sample->tid, sample->thread,
					sample->process, samples,     TIME_RANGE_EMPTY,
					sample->ordinal };

	if (time_range_holds(census->times, sample->time)) {
		__uint128_t offset = sample->time - census->times.from;
		census->activity[offset * CENSUS_BUCKETS /
				 (time_range_length(census->times) + 1)] += samples;
		time_range_include(&thread.times, sample->time);
	}
	add_thread(census, &thread);
	if (sample->event >= census->events.count)
		array_extend(&census->events, sample->event + 1);
	cost_add(&census->events.items[sample->event], sample->cost);

	for (size_t i = 0; i < sample->depth; i++) {
		if (sample->frames[i] >= census->frames.count)
			array_extend(&census->frames, sample->frames[i] + 1);
		census->frames.items[sample->frames[i]].occurrences += samples;
	}
	census->frames.items[sample->frames[0]].as_leaf += samples;
}

void census_merge(struct census *into, const struct census *from)
{
	array_for_each (thread, &from->threads)
		add_thread(into, thread);
	array_extend(&into->frames, from->frames.count);
	for (size_t i = 0; i < from->frames.count; i++) {
		into->frames.items[i].occurrences += from->frames.items[i].occurrences;
		into->frames.items[i].as_leaf += from->frames.items[i].as_leaf;
	}
	for (size_t i = 0; i < CENSUS_BUCKETS; i++)
		into->activity[i] += from->activity[i];
}
