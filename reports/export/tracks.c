#include "reports/export/tracks.h"

#include <string.h>

static int compare_by_time(const void *left, const void *right)
{
	const struct timed_sample *a = left, *b = right;

	if (a->time != b->time)
		return COMPARE(a->time, b->time);
	if (a->run != b->run)
		return COMPARE(a->run, b->run);
	return COMPARE(a->ordinal, b->ordinal);
}

static int compare_tracks(const void *left, const void *right)
{
	const struct track *a = left, *b = right;

	if (a->weight != b->weight)
		return COMPARE(b->weight, a->weight);

	int order = task_id_compare(&a->pid, &b->pid);
	order = order ? order : task_id_compare(&a->tid, &b->tid);
	return order ? order : strcmp(a->name, b->name);
}

/* Makes the tracks, and gives each origin's. The caller frees the result. */
static uint32_t *assign_tracks(const struct stack_report *source, track_list *tracks)
{
	size_t count = interner_count(&source->origins);
	uint32_t *track_of = mem_zeroed(count, sizeof(*track_of));
	struct interner threads = { 0 };

	for (uint32_t i = 0; i < count; i++) {
		const struct stack_origin *origin = stack_report_origin(source, i);
		/* Without a tid, only its name tells a thread from the others. */
		struct stack_origin key = { .pid = origin->pid, .tid = origin->tid };

		if (origin->tid.id < 0)
			key = (struct stack_origin){ .thread = origin->thread,
						     .pid.id = origin->pid.id,
						     .tid.id = -1 };

		track_of[i] = interner_add(&threads, &key, sizeof(key));
		if (track_of[i] == tracks->count)
			array_push(tracks,
				   (struct track){ .pid = origin->pid, .tid = origin->tid });
	}
	interner_deinit(&threads);
	return track_of;
}

track_list tracks_take(struct stack_report *source)
{
	track_list tracks = { 0 };
	AUTO_FREE uint32_t *track_of = assign_tracks(source, &tracks);

	array_for_each (sample, &source->samples) {
		struct track *track = &tracks.items[track_of[sample->origin]];

		array_push(&track->samples, *sample);
		track->weight = saturating_add(track->weight, sample->weight);
	}
	array_free(&source->samples);
	array_for_each (track, &tracks) {
		array_sort(&track->samples, compare_by_time);
		track->name = frame_table_name(
			source->report.query.frames,
			stack_report_origin(source, array_last(&track->samples)->origin)->thread);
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
