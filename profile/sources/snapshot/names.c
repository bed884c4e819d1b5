#include "profile/sources/snapshot/names.h"

#include "profile/sources/named.h"

void names_builder_init(struct names_builder *builder, const struct frame_table *frames)
{
	*builder = (struct names_builder){ .frames = frames, .stacks = stack_table_create() };
	builder->stack_writer = stack_writer_create(builder->stacks);
}

void names_builder_deinit(struct names_builder *builder)
{
	interner_deinit(&builder->texts);
	array_free(&builder->id_plus_one_by_frame);
	interner_deinit(&builder->threads);
	stack_writer_destroy(builder->stack_writer);
	stack_table_destroy(builder->stacks);
	array_free(&builder->node_by_stack);
	prefix_table_deinit(&builder->nodes);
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

static uint32_t add_nodes(struct names_builder *builder, const struct stack *stack)
{
	uint32_t node = PREFIX_EMPTY;

	for (size_t i = 0; i < stack->depth; i++) {
		size_t known = prefix_table_count(&builder->nodes);
		uint32_t parent = node;

		node = prefix_table_add(&builder->nodes, parent, stack_frame(stack, i));
		if (node <= known)
			continue;
		buffer_put_varint(&builder->columns[NAMES_PARENTS], node - parent);
		buffer_put_varint(&builder->columns[NAMES_CALLEES],
				  add_frame(builder, stack_frame(stack, i)));
	}
	return node;
}

uint32_t names_builder_stack(struct names_builder *builder, const struct sample *sample)
{
	const struct stack *stack = stack_writer_intern(builder->stack_writer, sample->frames,
							sample->depth, 0, sample->cost);

	if (stack->id == builder->node_by_stack.count)
		array_push(&builder->node_by_stack, add_nodes(builder, stack));
	return builder->node_by_stack.items[stack->id];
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
	array_free(&names->nodes);
	arena_deinit(&names->arena);
}

/* 0, and a failed cursor, if the number is not below the limit. */
static uint32_t take_below(struct cursor *column, uint64_t limit)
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

static bool decode_nodes(struct snapshot_names *names, struct cursor parents, struct cursor callees)
{
	array_extend(&names->nodes, 1);
	while (cursor_left(&parents)) {
		uint32_t distance = take_below(&parents, names->nodes.count + 1);
		uint32_t frame = take_below(&callees, names->frames.count);

		if (!distance || callees.failed || names->nodes.count == UINT32_MAX)
			return false;

		uint32_t parent = (uint32_t)names->nodes.count - distance;
		uint32_t depth = names->nodes.items[parent].depth + 1;
		if (depth > NAMED_MAX_DEPTH)
			return false;
		array_push(&names->nodes,
			   (struct named_node){ parent, names->frames.items[frame], depth });
	}
	return true;
}

bool names_decode(struct snapshot_names *names, struct cursor contents,
		  const struct context *context)
{
	struct cursor columns[NAMES_COLUMN_COUNT] = { 0 };

	for (size_t i = 0; i < NAMES_COLUMN_COUNT && (i <= NAMES_CALLEES || cursor_left(&contents));
	     i++)
		columns[i] = cursor_take(&contents, cursor_varint(&contents));
	return !contents.failed && decode_texts(names, columns[NAMES_TEXTS]) &&
	       decode_frames(names, columns[NAMES_FRAMES], columns[NAMES_ALIASES],
			     columns[NAMES_OTHER_PATHS], columns[NAMES_NAMELESS], context) &&
	       decode_threads(names, columns[NAMES_THREADS], columns[NAMES_GENERATIONS],
			      context->frames) &&
	       decode_nodes(names, columns[NAMES_PARENTS], columns[NAMES_CALLEES]);
}
