#include "reports/export/tracks.h"

#include <string.h>

static int compare_by_time(const void *left, const void *right)
{
	const struct timed_sample *a = left, *b = right;

	if (a->time != b->time)
		return COMPARE(a->time, b->time);
	if (a->source != b->source)
		return COMPARE(a->source, b->source);
	return COMPARE(a->ordinal, b->ordinal);
}

static int compare_tracks(const void *left, const void *right)
{
	const struct track *a = left, *b = right;

	if (a->weight != b->weight)
		return COMPARE(b->weight, a->weight);
	if (a->pid != b->pid)
		return COMPARE(a->pid, b->pid);
	return a->tid != b->tid ? COMPARE(a->tid, b->tid) : strcmp(a->name, b->name);
}

/* Makes the tracks, and gives each stack's. The caller frees the result. */
static uint32_t *assign_tracks(const struct stack_log *log, track_list *tracks)
{
	uint32_t *track_of = mem_zeroed(paths_count(&log->stacks), sizeof(*track_of));
	struct interner threads = { 0 };

	for (size_t i = 0; i < paths_count(&log->stacks); i++) {
		struct logged_stack stack = stack_log_get(log, i);
		struct stack_origin origin = stack.origin;
		/* Without a tid, only its name tells a thread from the others. */
		int64_t key[] = { origin.pid, origin.tid, origin.tid < 0 ? origin.thread : 0 };

		track_of[i] = interner_add(&threads, key, sizeof(key));
		array_extend(tracks, interner_count(&threads));

		struct track *track = &tracks->items[track_of[i]];
		track->pid = origin.pid;
		track->tid = origin.tid;
		track->weight = saturating_add(track->weight, stack.cost.weight);
	}
	interner_deinit(&threads);
	return track_of;
}

track_list tracks_take(struct stack_report *source)
{
	struct stack_log *log = &source->log;
	track_list tracks = { 0 };
	AUTO_FREE uint32_t *track_of = assign_tracks(log, &tracks);

	array_for_each (sample, &log->samples)
		array_push(&tracks.items[track_of[sample->stack]].samples, *sample);
	array_free(&log->samples);

	array_for_each (track, &tracks) {
		array_sort(&track->samples, compare_by_time);
		track->name = frame_table_name(
			source->report.query.frames,
			stack_log_get(log, array_last(&track->samples)->stack).origin.thread);
	}
	array_sort(&tracks, compare_tracks);
	return tracks;
}

void tracks_free(track_list *tracks)
{
	array_for_each (track, tracks)
		array_free(&track->samples);
	array_free(tracks);
}
