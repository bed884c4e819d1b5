#include "profile/sources/snapshot/names.h"

#include "profile/sources/named.h"

void names_deinit(struct snapshot_names *names)
{
	array_free(&names->texts);
	array_free(&names->frames);
	array_free(&names->threads);
	branch_stacks_deinit(&names->stacks);
	arena_deinit(&names->arena);
}

/* 0, and a failed cursor, if the number is not below the limit. */
static inline uint32_t take_below(struct cursor *column, uint64_t limit)
{
	uint64_t value = cursor_varint(column);

	column->failed |= value >= limit || value > UINT32_MAX;
	return column->failed ? 0 : (uint32_t)value;
}

static uint32_t take_u32(struct cursor *column)
{
	return take_below(column, UINT64_MAX);
}

static const char *take_text(const struct snapshot_names *names, struct cursor *column)
{
	uint32_t id = take_below(column, names->texts.count + 1);
	return id ? names->texts.items[id - 1] : NULL;
}

static bool decode_texts(struct snapshot_names *names, struct cursor column)
{
	while (cursor_left(&column))
		array_push(&names->texts, arena_strdup(&names->arena, cursor_string(&column)));
	return !column.failed;
}

static bool decode_frames(struct snapshot_names *names, struct cursor column, struct cursor aliases,
			  struct cursor other_paths, struct cursor nameless,
			  const struct context *context)
{
	while (cursor_left(&column)) {
		struct frame_key key = { take_text(names, &column) };

		key.binary = take_text(names, &column);
		key.build_id = take_text(names, &column);
		key.file = take_text(names, &column);
		key.line = take_u32(&column);
		key.flags = take_u32(&column);
		names->has_inlined |= (key.flags & FRAME_INLINED) != 0;
		key.other_path = other_paths.size ? take_text(names, &other_paths) : NULL;
		key.aliases = aliases.size ? take_text(names, &aliases) : NULL;
		if (!key.raw && nameless.size) {
			key.nameless_start = cursor_varint(&nameless);
			key.nameless_address = cursor_varint(&nameless);
		}
		column.failed |= aliases.failed || other_paths.failed || nameless.failed;
		if (!column.failed)
			array_push(&names->frames, named_add_frame(context, key));
	}
	return !column.failed;
}

static bool decode_threads(struct snapshot_names *names, struct cursor column,
			   struct cursor generations, struct frame_table *frames)
{
	while (cursor_left(&column)) {
		int32_t pid = (int32_t)take_u32(&column);
		int32_t tid = (int32_t)take_u32(&column);
		const char *name = take_text(names, &column);
		const char *process = take_text(names, &column);
		uint32_t of_process = generations.size ? take_u32(&generations) : 0;
		uint32_t of_thread = generations.size ? take_u32(&generations) : 0;

		if (!name || !process || generations.failed)
			return false;
		array_push(&names->threads,
			   (struct named_thread){ pid, tid, frame_table_label(frames, name),
						  frame_table_label(frames, process), of_process,
						  of_thread });
	}
	return !column.failed;
}

static void read_numbers(struct number_column *column, struct cursor bytes)
{
	uint32_t *into = array_reserve(&column->list, cursor_left(&bytes));
	size_t count = 0;

	while (cursor_left(&bytes)) {
		into[count] = take_u32(&bytes);
		count += !bytes.failed;
	}
	column->list.count = count;
	column->next = 0;
	column->failed = bytes.failed;
}

void names_section_read(struct names_section *section, struct cursor contents)
{
	for (size_t i = 0; i < NAMES_COLUMN_COUNT; i++)
		section->columns[i] = i <= NAMES_CALLEES || cursor_left(&contents) ?
					      cursor_take(&contents, cursor_varint(&contents)) :
					      (struct cursor){ 0 };
	section->failed = contents.failed;
	read_numbers(&section->stacks, section->columns[NAMES_STACKS]);
	read_numbers(&section->callees, section->columns[NAMES_CALLEES]);
}

void names_section_deinit(struct names_section *section)
{
	array_free(&section->stacks.list);
	array_free(&section->callees.list);
}

static inline bool add_own_frames(struct snapshot_names *names, struct number_column *callees,
				  size_t count, uint32_t trunk, size_t shared)
{
	frame_list *frames = &names->stacks.frames;
	const uint32_t *stored = callees->list.items + callees->next;
	const uint32_t *ids = names->frames.items;
	const size_t known = names->frames.count;

	if (count > callees->list.count - callees->next || shared + count > NAMED_MAX_DEPTH)
		return false;

	uint32_t *into = array_reserve(frames, frames->count + count) + frames->count;
	for (size_t i = 0; i < count; i++) {
		if (stored[i] >= known)
			return false;
		into[i] = ids[stored[i]];
	}
	callees->next += count;
	frames->count += count;
	branch_stacks_add(&names->stacks, trunk, (uint32_t)shared);
	return true;
}

static bool add_stacks(struct snapshot_names *names, struct names_section *section)
{
	enum { TRUNK, TAKEN, OWN, NUMBERS, PREFETCH_AHEAD = 8 * NUMBERS };
	const struct branch_stacks *tree = &names->stacks;
	const uint32_t *numbers = section->stacks.list.items;
	const size_t count = section->stacks.list.count;

	for (size_t at = 0; at + NUMBERS <= count; at += NUMBERS) {
		uint32_t trunk = numbers[at + TRUNK], taken = numbers[at + TAKEN];

		if (at + PREFETCH_AHEAD < count)
			prefetch(&tree->stacks.items[MIN(numbers[at + PREFETCH_AHEAD],
							 branch_stacks_count(tree))]);
		if (trunk >= branch_stacks_count(tree))
			return false;

		const struct branch_stack *of_trunk = &tree->stacks.items[trunk];
		/* Each step toward the root must give a frame, or unfolding could be slow. */
		if (taken > of_trunk[1].start - of_trunk->start || (trunk && !taken) ||
		    !add_own_frames(names, &section->callees, numbers[at + OWN], trunk,
				    (size_t)of_trunk->shared + taken))
			return false;
	}
	return count % NUMBERS == 0;
}

/* Format 1 has a stack for each node of the call tree: its caller's, and one more frame. */
static bool add_nodes(struct snapshot_names *names, struct names_section *section)
{
	array_for_each (distance, &section->stacks.list) {
		size_t count = branch_stacks_count(&names->stacks);
		uint32_t caller = (uint32_t)count - *distance;

		if (!*distance || *distance > count ||
		    !add_own_frames(names, &section->callees, 1, caller,
				    branch_stacks_depth(&names->stacks, caller)))
			return false;
	}
	return true;
}

bool names_add(struct snapshot_names *names, struct names_section *section, uint32_t version,
	       const struct context *context)
{
	const struct cursor *columns = section->columns;

	branch_stacks_begin(&names->stacks);
	return !section->failed && decode_texts(names, columns[NAMES_TEXTS]) &&
	       decode_frames(names, columns[NAMES_FRAMES], columns[NAMES_ALIASES],
			     columns[NAMES_OTHER_PATHS], columns[NAMES_NAMELESS], context) &&
	       decode_threads(names, columns[NAMES_THREADS], columns[NAMES_GENERATIONS],
			      context->frames) &&
	       (version == 1 ? add_nodes : add_stacks)(names, section) && !section->stacks.failed;
}
