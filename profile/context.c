#include "profile/context.h"

#include "base/numbers.h"

void context_init(struct context *context, const struct naming *const *namings, size_t count)
{
	struct naming *common = context->common_naming = mem_zeroed(1, sizeof(*common));

	context->binaries = binary_store_create();
	common->style = NAMES_RAW;
	for (size_t i = 0; i < count; i++) {
		context->frames = context_frames(context, namings[i]);
		common->keeps_inlined |= namings[i]->keeps_inlined;
		common->keeps_lines |= namings[i]->keeps_lines;
		common->finds_own_lines |= namings[i]->finds_own_lines;
		common->unresolved = MAX(common->unresolved, namings[i]->unresolved);
	}
	/* With one naming, samples arrive in its table and need no translation. */
	if (context->tables.count > 1)
		context->frames = context_frames(context, common);
}

void context_deinit(struct context *context)
{
	array_for_each (table, &context->tables)
		frame_table_destroy(*table);
	array_free(&context->tables);
	free(context->common_naming);
	if (context->binaries)
		binary_store_destroy(context->binaries);
}

void context_forget_frames(struct context *context)
{
	array_for_each (table, &context->tables) {
		struct frame_table *fresh = frame_table_create(frame_table_naming(*table));

		if (context->frames == *table)
			context->frames = fresh;
		frame_table_destroy(*table);
		*table = fresh;
	}
}

struct frame_table *context_frames(struct context *context, const struct naming *naming)
{
	array_for_each (table, &context->tables)
		if (naming_equal(frame_table_naming(*table), naming))
			return *table;
	array_push(&context->tables, frame_table_create(naming));
	return *array_last(&context->tables);
}
