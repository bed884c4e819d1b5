#include "profile/sources/snapshot/names_builder.h"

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
