#include "reports/export/gecko_tables.h"

#include "base/str.h"

void gecko_tables_deinit(struct gecko_tables *tables)
{
	interner_deinit(&tables->strings);
	array_free(&tables->frames);
	map_deinit(&tables->frame_plus_one);
	prefix_table_deinit(&tables->stacks);
	map_deinit(&tables->node_by_stack);
}

static enum gecko_category category_of(const struct frame_key *key)
{
	static const struct {
		const char *suffix;
		enum gecko_category category;
	} files[] = {
		{ ".so", GECKO_NATIVE }, { ".dex", GECKO_DEX }, { ".vdex", GECKO_DEX },
		{ ".apk", GECKO_DEX },	 { ".jar", GECKO_DEX }, { ".oat", GECKO_OAT },
		{ ".odex", GECKO_OAT },
	};

	if (key->flags & FRAME_KERNEL)
		return GECKO_KERNEL;
	if (key->flags & FRAME_JIT)
		return GECKO_JIT;
	if (!key->binary)
		return GECKO_OTHER;
	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (str_ends_with(key->binary, files[i].suffix))
			return files[i].category;
	return strstr(path_basename(key->binary), ".so.") ? GECKO_NATIVE : GECKO_USER;
}

/* The viewer takes this form apart, if the library's path has no parenthesis. */
static char *location_of(const struct frame *frame)
{
	if (!frame->key.binary)
		return mem_strdup(frame->shown);

	AUTO_FREE char *path = mem_strdup(frame->key.binary);
	for (char *at = path; (at = strpbrk(at, "()"));)
		*at = *at == '(' ? '[' : ']';
	return mem_printf("%s (in %s)", frame->shown, path);
}

static uint32_t add_frame(struct gecko_tables *tables, uint32_t id, bool is_waiting)
{
	const struct frame *frame = frame_table_get(tables->source->report.query.frames, id);
	uint64_t *known = map_at(&tables->frame_plus_one,
				 map_pair(frame->function_id, frame->key.flags << 1 | is_waiting));

	if (!*known) {
		AUTO_FREE char *location = location_of(frame);

		array_push(&tables->frames,
			   (struct gecko_frame){ interner_add_string(&tables->strings, location),
						 is_waiting ? GECKO_OFF_CPU :
							      category_of(&frame->key) });
		*known = tables->frames.count;
	}
	return (uint32_t)*known - 1;
}

uint32_t gecko_tables_stack(struct gecko_tables *tables, const struct timed_sample *sample)
{
	const struct stack *stack = sample->stack;
	bool is_wait = stack_report_origin(tables->source, sample->origin)->is_wait;
	uint64_t *node = map_at(&tables->node_by_stack, map_pair(stack->id, is_wait));

	if (*node != PREFIX_EMPTY)
		return (uint32_t)*node - 1;
	/* A sample has the category of its leaf. */
	for (size_t i = 0; i < stack->depth; i++)
		*node = prefix_table_add(
			&tables->stacks, (uint32_t)*node,
			add_frame(tables, stack_frame(stack, i), is_wait && i + 1 == stack->depth));
	return (uint32_t)*node - 1;
}

void gecko_begin_table(struct json *json, const char *key, const char *const *columns)
{
	json_begin_object(json, key);
	json_begin_object(json, "schema");
	for (size_t i = 0; columns[i]; i++)
		json_unsigned(json, columns[i], i);
	json_end_object(json);
	json_begin_array(json, "data");
}

void gecko_end_table(struct json *json)
{
	json_end_array(json);
	json_end_object(json);
}

static void write_frames(const struct gecko_tables *tables, struct json *json)
{
	enum { COLUMNS_UNKNOWN = 4 }; /* from implementation to column */
	static const char *const columns[] = {
		"location", "relevantForJS", "innerWindowID", "implementation", "optimizations",
		"line",	    "column",	     "category",      "subcategory",	NULL
	};

	gecko_begin_table(json, "frameTable", columns);
	array_for_each (frame, &tables->frames) {
		json_begin_array(json, NULL);
		json_unsigned(json, NULL, frame->location);
		json_bool(json, NULL, false);
		json_unsigned(json, NULL, 0);
		for (int i = 0; i < COLUMNS_UNKNOWN; i++)
			json_null(json, NULL);
		json_unsigned(json, NULL, frame->category);
		json_unsigned(json, NULL, 0);
		json_end_array(json);
	}
	gecko_end_table(json);
}

static void write_stacks(const struct gecko_tables *tables, struct json *json)
{
	static const char *const columns[] = { "prefix", "frame", "category", NULL };

	gecko_begin_table(json, "stackTable", columns);
	array_for_each (node, &tables->stacks.prefixes) {
		json_begin_array(json, NULL);
		if (node->parent == PREFIX_EMPTY)
			json_null(json, NULL);
		else
			json_unsigned(json, NULL, node->parent - 1);
		json_unsigned(json, NULL, node->id);
		json_unsigned(json, NULL, tables->frames.items[node->id].category);
		json_end_array(json);
	}
	gecko_end_table(json);
}

void gecko_tables_write(const struct gecko_tables *tables, struct json *json)
{
	write_frames(tables, json);
	write_stacks(tables, json);
	json_begin_array(json, "stringTable");
	for (uint32_t id = 0; id < interner_count(&tables->strings); id++)
		json_string(json, NULL, interner_string(&tables->strings, id));
	json_end_array(json);
}

void gecko_write_categories(struct json *json)
{
	static const struct {
		const char *name;
		const char *color;
	} categories[GECKO_CATEGORY_COUNT] = {
		[GECKO_USER] = { "User", "yellow" },	 [GECKO_KERNEL] = { "Kernel", "orange" },
		[GECKO_NATIVE] = { "Native", "yellow" }, [GECKO_DEX] = { "DEX", "green" },
		[GECKO_OAT] = { "OAT", "green" },	 [GECKO_OFF_CPU] = { "Off-CPU", "blue" },
		[GECKO_OTHER] = { "Other", "grey" },	 [GECKO_JIT] = { "JIT", "green" },
	};

	json_begin_array(json, "categories");
	for (size_t i = 0; i < COUNT_OF(categories); i++) {
		json_begin_object(json, NULL);
		json_string(json, "name", categories[i].name);
		json_string(json, "color", categories[i].color);
		json_begin_array(json, "subcategories");
		json_string(json, NULL, "Other");
		json_end_array(json);
		json_end_object(json);
	}
	json_end_array(json);
}
