#include "reports/flame/stack_sample.h"

#include "base/hash.h"

enum { POLLED_MIN = 300, POLLED_MAX = 10000, BYTES_PER_NAME = 7 };

struct polled {
	uint64_t lot;
	uint64_t weight;
	const struct flame_stack *stack;
};

typedef ARRAY(struct polled) polled_list;

/* Made of the names alone, so that every run draws the same. */
static uint64_t lot_of(const struct flame_view *view, const struct flame_stack *stack)
{
	uint64_t lot = stack->cost.weight;

	for (size_t level = 0; level < flame_view_depth(view, stack); level++)
		lot = hash_u64(lot + flame_view_name(view, stack, level));
	return lot;
}

static int compare_lots(const void *left, const void *right)
{
	const struct polled *a = left, *b = right;

	return COMPARE(a->lot, b->lot);
}

/* A stack lighter than the step is chosen by chance, and then stands for a whole step. */
static polled_list draw_lots(const struct flame_view *view, uint64_t wanted)
{
	polled_list chosen = { 0 };
	uint64_t whole = 0;

	for (size_t i = 0; i < view->stack_count; i++)
		whole = saturating_add(whole, view->stacks[i]->cost.weight);

	uint64_t step = whole / wanted + 1;
	for (size_t i = 0; i < view->stack_count; i++) {
		const struct flame_stack *stack = view->stacks[i];
		uint64_t lot = lot_of(view, stack);

		if (lot % step < stack->cost.weight)
			array_push(&chosen,
				   (struct polled){ lot, MAX(stack->cost.weight, step), stack });
	}
	array_sort(&chosen, compare_lots);
	return chosen;
}

static size_t write_stack(const struct flame_view *view, const struct polled *polled,
			  const struct polled **last_holder, struct json *json)
{
	size_t bytes = flame_number_bytes(polled->weight) + 2;

	json_begin_array(json, NULL);
	json_unsigned(json, NULL, polled->weight);
	for (size_t level = 0; level < flame_view_depth(view, polled->stack); level++) {
		uint32_t name = flame_view_name(view, polled->stack, level);

		if (last_holder[name] == polled)
			continue;
		last_holder[name] = polled;
		bytes += flame_names_list(view->names, name);
		bytes += flame_number_bytes(flame_names_place(view->names, name));
		json_unsigned(json, NULL, flame_names_place(view->names, name));
	}
	json_end_array(json);
	return bytes;
}

size_t flame_poll_write(const struct flame_view *view, double mean_names, size_t room,
			struct json *json)
{
	double wanted = MIN((double)room / BYTES_PER_NAME / (mean_names + 2), (double)POLLED_MAX);
	polled_list chosen =
		wanted < POLLED_MIN ? (polled_list){ 0 } : draw_lots(view, (uint64_t)wanted);
	AUTO_FREE const struct polled **last_holder =
		mem_zeroed(view->names->by_rank.count, sizeof(void *));
	size_t bytes = 0;

	json_begin_array(json, "poll");
	array_for_each (polled, &chosen)
		if (bytes < room)
			bytes += write_stack(view, polled, last_holder, json);
	json_end_array(json);
	array_free(&chosen);
	return bytes;
}
