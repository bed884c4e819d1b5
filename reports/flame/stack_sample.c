#include "reports/flame/stack_sample.h"

#include "base/hash.h"

enum { SAMPLED_MIN = 300, SAMPLED_MAX = 10000, BYTES_PER_NAME = 7 };

struct sampled_stack {
	uint64_t random_key;
	uint64_t weight;
	const struct stack_row *stack;
};

typedef ARRAY(struct sampled_stack) sampled_stacks;

/* Made of the names alone, so that every run draws the same. */
static uint64_t random_key_of(const struct flame_view *view, const struct stack_row *stack)
{
	uint64_t random_key = stack->cost.weight;

	for (size_t level = 0; level < flame_view_depth(view, stack); level++)
		random_key = hash_u64(random_key + flame_view_name(view, stack, level));
	return random_key;
}

static int compare_keys(const void *left, const void *right)
{
	const struct sampled_stack *a = left, *b = right;

	return COMPARE(a->random_key, b->random_key);
}

/* A stack lighter than the step is chosen by chance, and then stands for a whole step. */
static sampled_stacks sample_stacks(const struct flame_view *view, uint64_t wanted)
{
	sampled_stacks chosen = { 0 };
	uint64_t whole = 0;

	for (size_t i = 0; i < view->stack_count; i++)
		whole = saturating_add(whole, flame_size_of(&view->stacks[i]).cost.weight);

	uint64_t step = whole / wanted + 1;
	for (size_t i = 0; i < view->stack_count; i++) {
		const struct stack_row *stack = &view->stacks[i];
		uint64_t random_key = random_key_of(view, stack);

		if (!stack->is_base && random_key % step < stack->cost.weight)
			array_push(&chosen,
				   (struct sampled_stack){ random_key,
							   MAX(stack->cost.weight, step), stack });
	}
	array_sort(&chosen, compare_keys);
	return chosen;
}

static size_t write_stack(const struct flame_view *view, const struct sampled_stack *sampled,
			  const struct sampled_stack **last_holder, struct json *json)
{
	size_t bytes = flame_number_bytes(sampled->weight) + 2;

	json_begin_array(json, NULL);
	json_unsigned(json, NULL, sampled->weight);
	for (size_t level = 0; level < flame_view_depth(view, sampled->stack); level++) {
		uint32_t name = flame_view_name(view, sampled->stack, level);

		if (last_holder[name] == sampled)
			continue;
		last_holder[name] = sampled;
		bytes += flame_names_list(view->names, name);
		bytes += flame_number_bytes(flame_names_place(view->names, name));
		json_unsigned(json, NULL, flame_names_place(view->names, name));
	}
	json_end_array(json);
	return bytes;
}

size_t flame_write_stack_sample(const struct flame_view *view, double mean_names, size_t room,
				struct json *json)
{
	double wanted = MIN((double)room / BYTES_PER_NAME / (mean_names + 2), (double)SAMPLED_MAX);
	sampled_stacks chosen = wanted < SAMPLED_MIN ? (sampled_stacks){ 0 } :
						       sample_stacks(view, (uint64_t)wanted);
	AUTO_FREE const struct sampled_stack **last_holder =
		mem_zeroed(view->names->by_rank.count, sizeof(void *));
	size_t bytes = 0;

	json_begin_array(json, "poll");
	array_for_each (sampled, &chosen)
		if (bytes < room)
			bytes += write_stack(view, sampled, last_holder, json);
	json_end_array(json);
	array_free(&chosen);
	return bytes;
}
