#include "reports/info/recording_stats.h"

void recording_stats_deinit(struct recording_stats *stats)
{
	array_free(&stats->events);
	interner_deinit(&stats->thread_ids);
	array_free(&stats->threads);
	array_free(&stats->frames);
}

static void add_thread(struct recording_stats *stats, const struct thread_stats *added)
{
	/* Where the file has no ids, a thread is known by its name. */
	struct task_id ids[] = { added->pid,
				 added->tid,
				 { .generation = added->tid.id < 0 ? added->name : 0 } };
	uint32_t index = interner_add(&stats->thread_ids, ids, sizeof(ids));

	if (index == stats->threads.count) {
		array_push(&stats->threads, *added);
		return;
	}

	struct thread_stats *thread = &stats->threads.items[index];
	if (added->times.to != thread->times.to ? added->times.to > thread->times.to :
						  added->last_ordinal > thread->last_ordinal) {
		thread->name = added->name;
		thread->process = added->process;
		thread->last_ordinal = added->last_ordinal;
	}
	thread->samples += added->samples;
	thread->main_samples += added->main_samples;
	time_range_join(&thread->times, added->times);
}

void recording_stats_add(struct recording_stats *stats, const struct sample *sample)
{
	uint64_t samples = sample->cost.samples;
	struct thread_stats thread = { .pid = sample_process_id(sample),
				       .tid = sample_thread_id(sample),
				       .name = sample->thread,
				       .process = sample->process,
				       .samples = samples,
				       .main_samples = stats->is_main[sample->event] ? samples : 0,
				       .times = TIME_RANGE_EMPTY,
				       .last_ordinal = sample->ordinal };

	if (time_range_holds(stats->times, sample->time)) {
		__uint128_t offset = sample->time - stats->times.from;
		stats->activity[offset * ACTIVITY_BUCKETS /
				(time_range_length(stats->times) + 1)] += thread.main_samples;
		time_range_include(&thread.times, sample->time);
	}
	add_thread(stats, &thread);
	if (sample->event >= stats->events.count)
		array_extend(&stats->events, sample->event + 1);
	cost_add(&stats->events.items[sample->event], sample->cost);

	for (size_t i = 0; i < sample->depth; i++) {
		if (sample->frames[i] >= stats->frames.count)
			array_extend(&stats->frames, sample->frames[i] + 1);
		stats->frames.items[sample->frames[i]].occurrences += samples;
	}
	stats->frames.items[sample->frames[0]].as_leaf += samples;
}

void recording_stats_merge(struct recording_stats *into, const struct recording_stats *from)
{
	array_for_each (thread, &from->threads)
		add_thread(into, thread);
	array_extend(&into->frames, from->frames.count);
	for (size_t i = 0; i < from->frames.count; i++) {
		into->frames.items[i].occurrences += from->frames.items[i].occurrences;
		into->frames.items[i].as_leaf += from->frames.items[i].as_leaf;
	}
	for (size_t i = 0; i < ACTIVITY_BUCKETS; i++)
		into->activity[i] += from->activity[i];
}
