#include "reports/flame/names.h"

#include "base/numbers.h"
#include "base/str.h"

static struct flame_name name_of(const struct frame *frame)
{
	const char *binary = frame->key.binary;

	return (struct flame_name){ frame->shown, binary ? path_basename(binary) : NULL,
				    flame_kind_of(&frame->key) };
}

static int compare_names(const void *left, const void *right, void *all)
{
	const struct flame_name *a = (struct flame_name *)all + *(const uint32_t *)left;
	const struct flame_name *b = (struct flame_name *)all + *(const uint32_t *)right;
	int order = strcmp(a->text, b->text);

	if (!order)
		order = strcmp(a->binary ? a->binary : "", b->binary ? b->binary : "");
	return order ? order : COMPARE(a->kind, b->kind);
}

void flame_names_init(struct flame_names *names, const struct frame_table *frames)
{
	size_t count = frame_table_count(frames);
	AUTO_FREE struct flame_name *all = mem_zeroed(count, sizeof(*all));
	AUTO_FREE uint32_t *order = mem_zeroed(count, sizeof(*order));

	*names = (struct flame_names){ .rank_of = mem_zeroed(count, sizeof(uint32_t)) };
	for (uint32_t i = 0; i < count; i++) {
		all[i] = name_of(frame_table_get(frames, i));
		order[i] = i;
	}
	qsort_r(order, count, sizeof(*order), compare_names, all);
	for (size_t i = 0; i < count; i++) {
		if (!i || compare_names(&order[i - 1], &order[i], all) != 0)
			array_push(&names->by_rank, all[order[i]]);
		names->rank_of[order[i]] = (uint32_t)names->by_rank.count - 1;
	}
}

void flame_names_deinit(struct flame_names *names)
{
	free(names->rank_of);
	array_free(&names->by_rank);
}
