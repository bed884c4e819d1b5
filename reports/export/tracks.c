#include "reports/export/tracks.h"

#include <string.h>

static int compare_tracks(const void *left, const void *right)
{
	const struct track *a = left, *b = right;

	if (a->weight != b->weight)
		return COMPARE(b->weight, a->weight);

	int order = task_id_compare(&a->pid, &b->pid);
	order = order ? order : task_id_compare(&a->tid, &b->tid);
	return order ? order : strcmp(a->name, b->name);
}

static void add_origin(struct track *track, const struct stack_report *source, uint32_t id)
{
	const struct stack_origin *origin = stack_report_origin(source, id);
	struct origin_summary summary = sample_spool_summary(source->samples, id);

	if (!track->origins.count) {
		track->pid = origin->pid;
		track->tid = origin->tid;
	}
	array_push(&track->origins, id);
	track->weight = saturating_add(track->weight, summary.weight);
	if (timed_sample_precedes(&summary.last, &track->last))
		return;
	track->last = summary.last;
	track->name = frame_table_name(source->report.query.frames, origin->thread);
}

track_list tracks_list(const struct stack_report *source)
{
	track_list tracks = { 0 };
	struct interner threads = { 0 };

	for (uint32_t id = 0; id < interner_count(&source->origins); id++) {
		const struct stack_origin *origin = stack_report_origin(source, id);
		/* Without a tid, only its name tells a thread from the others. */
		struct stack_origin key = { .pid = origin->pid, .tid = origin->tid };

		if (origin->tid.id < 0)
			key = (struct stack_origin){ .thread = origin->thread,
						     .pid.id = origin->pid.id,
						     .tid.id = -1 };

		uint32_t index = interner_add(&threads, &key, sizeof(key));
		array_extend(&tracks, index + 1);
		add_origin(&tracks.items[index], source, id);
	}
	interner_deinit(&threads);
	array_sort(&tracks, compare_tracks);
	return tracks;
}

void tracks_free(track_list *tracks)
{
	array_for_each (track, tracks)
		array_free(&track->origins);
	array_free(tracks);
}
