#include "query/paths.h"

#include <string.h>

void paths_deinit(struct paths *paths)
{
	interner_deinit(&paths->ids);
	array_free(&paths->costs);
}

uint32_t paths_add(struct paths *paths, const uint32_t *ids, size_t length, struct cost cost)
{
	uint32_t index = interner_add(&paths->ids, ids, length * sizeof(*ids));

	if (index == paths->costs.count)
		array_push(&paths->costs, cost);
	else
		cost_add(&paths->costs.items[index], cost);
	return index;
}

void paths_merge(struct paths *into, struct paths *from)
{
	if (paths_count(into) < paths_count(from)) {
		struct paths larger = *from;
		*from = *into;
		*into = larger;
	}
	for (size_t i = 0; i < paths_count(from); i++) {
		struct path path = paths_get(from, i);
		paths_add(into, path.ids, path.length, path.cost);
	}
	paths_deinit(from);
}

static int compare_frames(const struct frame *a, const struct frame *b)
{
	int order = strcmp(a->shown, b->shown);

	if (!order)
		order = strcmp(a->key.file ? a->key.file : "", b->key.file ? b->key.file : "");
	return order ? order : COMPARE(a->key.line, b->key.line);
}

static int compare_paths(const void *left, const void *right, void *frames)
{
	const struct path *a = left;
	const struct path *b = right;

	if (a->cost.weight != b->cost.weight)
		return COMPARE(b->cost.weight, a->cost.weight);
	for (size_t i = 0; i < a->length && i < b->length; i++) {
		int order = compare_frames(frame_table_get(frames, a->ids[i]),
					   frame_table_get(frames, b->ids[i]));
		if (order)
			return order;
	}
	return COMPARE(a->length, b->length);
}

path_list paths_ranked(const struct paths *paths, const struct frame_table *frames)
{
	path_list list = { 0 };

	array_reserve(&list, paths_count(paths));
	for (size_t i = 0; i < paths_count(paths); i++)
		array_push(&list, paths_get(paths, i));
	qsort_r(list.items, list.count, sizeof(*list.items), compare_paths, (void *)frames);
	return list;
}

void namesakes_deinit(struct namesakes *namesakes)
{
	interner_deinit(&namesakes->looks);
	array_free(&namesakes->firsts);
}

uint32_t namesakes_first(struct namesakes *namesakes, uint32_t frame_id)
{
	const struct frame *frame = frame_table_get(namesakes->frames, frame_id);
	uint64_t look[] = { frame->name_id, namesakes->by_line ? (uintptr_t)frame->key.file : 0,
			    namesakes->by_line ? frame->key.line : 0 };
	uint32_t index = interner_add(&namesakes->looks, look, sizeof(look));

	if (index == namesakes->firsts.count)
		array_push(&namesakes->firsts, frame_id);
	return namesakes->firsts.items[index];
}
