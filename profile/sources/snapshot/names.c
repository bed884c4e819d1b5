#include "profile/sources/snapshot/names.h"

#include "profile/sources/named.h"

void names_builder_init(struct names_builder *builder, const struct frame_table *frames)
{
	*builder = (struct names_builder){ .frames = frames };
}

void names_builder_deinit(struct names_builder *builder)
{
	interner_deinit(&builder->texts);
	array_free(&builder->id_plus_one_by_frame);
	interner_deinit(&builder->threads);
	branch_index_deinit(&builder->stacks);
	for (size_t i = 0; i < NAMES_COLUMN_COUNT; i++)
		buffer_deinit(&builder->columns[i]);
}

/* Texts count from 1, and 0 is none. */
static void put_text(struct names_builder *builder, enum names_column column, const char *text)
{
	size_t known = interner_count(&builder->texts);
	uint32_t id = text ? interner_add_string(&builder->texts, text) + 1 : 0;

	if (text && id > known)
		buffer_append(&builder->columns[NAMES_TEXTS], text, strlen(text) + 1);
	buffer_put_varint(&builder->columns[column], id);
}

static uint32_t add_frame(struct names_builder *builder, uint32_t frame)
{
	if (frame >= builder->id_plus_one_by_frame.count)
		array_extend(&builder->id_plus_one_by_frame, frame + 1);

	uint32_t *id_plus_one = &builder->id_plus_one_by_frame.items[frame];
	if (!*id_plus_one) {
		const struct frame_key *key = &frame_table_get(builder->frames, frame)->key;

		put_text(builder, NAMES_FRAMES, key->raw);
		put_text(builder, NAMES_FRAMES, key->binary);
		put_text(builder, NAMES_FRAMES, key->build_id);
		put_text(builder, NAMES_FRAMES, key->file);
		buffer_put_varint(&builder->columns[NAMES_FRAMES], key->line);
		buffer_put_varint(&builder->columns[NAMES_FRAMES], key->flags);
		put_text(builder, NAMES_OTHER_PATHS, key->other_path);
		put_text(builder, NAMES_ALIASES, key->aliases);
		if (!key->raw) {
			buffer_put_varint(&builder->columns[NAMES_NAMELESS], key->nameless_start);
			buffer_put_varint(&builder->columns[NAMES_NAMELESS], key->nameless_address);
		}
		*id_plus_one = ++builder->frame_count;
	}
	return *id_plus_one - 1;
}

uint32_t names_builder_thread(struct names_builder *builder, const struct sample *sample)
{
	struct named_thread thread = { sample->pid,
				       sample->tid,
				       sample->thread,
				       sample->process,
				       sample->process_generation,
				       sample->thread_generation };
	size_t known = interner_count(&builder->threads);
	uint32_t id = interner_add(&builder->threads, &thread, sizeof(thread));

	if (id == known) {
		buffer_put_varint(&builder->columns[NAMES_THREADS], (uint32_t)thread.pid);
		buffer_put_varint(&builder->columns[NAMES_THREADS], (uint32_t)thread.tid);
		put_text(builder, NAMES_THREADS, frame_table_name(builder->frames, thread.name));
		put_text(builder, NAMES_THREADS, frame_table_name(builder->frames, thread.process));
		buffer_put_varint(&builder->columns[NAMES_GENERATIONS], thread.process_generation);
		buffer_put_varint(&builder->columns[NAMES_GENERATIONS], thread.thread_generation);
	}
	return id;
}

static void put_stack(struct names_builder *builder, uint32_t id)
{
	const struct branch_stacks *tree = &builder->stacks.tree;
	const struct branch_stack *stack = &tree->stacks.items[id];
	struct buffer *column = &builder->columns[NAMES_STACKS];

	buffer_put_varint(column, stack->trunk);
	buffer_put_varint(column, stack->shared - tree->stacks.items[stack->trunk].shared);
	buffer_put_varint(column, stack[1].start - stack->start);
	for (size_t i = stack->start; i < stack[1].start; i++)
		buffer_put_varint(&builder->columns[NAMES_CALLEES],
				  add_frame(builder, tree->frames.items[i]));
}

uint32_t names_builder_stack(struct names_builder *builder, const struct sample *sample,
			     struct stack_digest digest)
{
	size_t known = branch_stacks_count(&builder->stacks.tree);
	uint32_t id = branch_index_add(&builder->stacks, sample->frames, sample->depth, digest);

	if (id >= known)
		put_stack(builder, id);
	return id;
}

size_t names_builder_pending(const struct names_builder *builder)
{
	size_t size = 0;

	for (size_t i = 0; i < NAMES_COLUMN_COUNT; i++)
		size += builder->columns[i].size;
	return size;
}

void names_builder_finish(struct names_builder *builder, struct buffer *contents)
{
	for (struct buffer *column = builder->columns;
	     column < builder->columns + NAMES_COLUMN_COUNT; column++) {
		buffer_put_varint(contents, column->size);
		buffer_append(contents, buffer_text(column), column->size);
		column->size = 0;
	}
}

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

static inline bool decode_own_frames(struct snapshot_names *names, struct cursor *callees,
				     size_t count, uint32_t trunk, size_t shared)
{
	frame_list *frames = &names->stacks.frames;

	if (count > cursor_left(callees) || shared + count > NAMED_MAX_DEPTH ||
	    (count && !names->frames.count))
		return false;
	array_reserve(frames, frames->count + count);
	for (size_t i = 0; i < count; i++)
		frames->items[frames->count + i] =
			names->frames.items[take_below(callees, names->frames.count)];
	if (callees->failed)
		return false;
	frames->count += count;
	branch_stacks_add(&names->stacks, trunk, (uint32_t)shared);
	return true;
}

static bool decode_stacks(struct snapshot_names *names, struct cursor column, struct cursor callees)
{
	while (cursor_left(&column)) {
		uint32_t trunk = take_below(&column, branch_stacks_count(&names->stacks));
		const struct branch_stack *of_trunk = &names->stacks.stacks.items[trunk];
		size_t taken = take_below(&column, of_trunk[1].start - of_trunk->start + 1);
		size_t count = take_u32(&column);

		/* Each step toward the root must give a frame, or unfolding could be slow. */
		if (column.failed || (trunk && !taken) ||
		    !decode_own_frames(names, &callees, count, trunk, of_trunk->shared + taken))
			return false;
	}
	return true;
}

/* Format 1 has a stack for each node of the call tree: its caller's, and one more frame. */
static bool decode_nodes(struct snapshot_names *names, struct cursor column, struct cursor callees)
{
	while (cursor_left(&column)) {
		size_t count = branch_stacks_count(&names->stacks);
		uint32_t distance = take_below(&column, count + 1);
		uint32_t caller = (uint32_t)count - distance;

		if (!distance || !decode_own_frames(names, &callees, 1, caller,
						    branch_stacks_depth(&names->stacks, caller)))
			return false;
	}
	return true;
}

bool names_decode(struct snapshot_names *names, struct cursor contents, uint32_t version,
		  const struct context *context)
{
	struct cursor columns[NAMES_COLUMN_COUNT] = { 0 };

	for (size_t i = 0; i < NAMES_COLUMN_COUNT && (i <= NAMES_CALLEES || cursor_left(&contents));
	     i++)
		columns[i] = cursor_take(&contents, cursor_varint(&contents));
	branch_stacks_begin(&names->stacks);
	return !contents.failed && decode_texts(names, columns[NAMES_TEXTS]) &&
	       decode_frames(names, columns[NAMES_FRAMES], columns[NAMES_ALIASES],
			     columns[NAMES_OTHER_PATHS], columns[NAMES_NAMELESS], context) &&
	       decode_threads(names, columns[NAMES_THREADS], columns[NAMES_GENERATIONS],
			      context->frames) &&
	       (version == 1 ? decode_nodes : decode_stacks)(names, columns[NAMES_STACKS],
							     columns[NAMES_CALLEES]);
}
