#include "profile/stack_table.h"

#include <stdatomic.h>
#include <string.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/lock.h"
#include "base/prefetch.h"

enum { SHARD_BITS = 4, SHARDS = 1 << SHARD_BITS, QUEUE_LENGTH = 48, FIRST_CAPACITY = 256 };
/* From here on, handing back what they have outgrown is worth its time. */
enum { MANY_ROWS = 1 << 17 };

/*
 * The hash of a stack leads to its first row, which is mostly its only one. Each further row has a
 * slot under a hash of stack and group.
 */
struct stack_slot {
	uint32_t hash;
	uint32_t row_plus_one;
};

struct shard {
	_Alignas(64) pthread_mutex_t lock;
	struct stack_slot *slots;
	size_t capacity;
	stack_rows rows;
	struct arena stacks;
};

struct stack_table {
	struct shard shards[SHARDS];
	_Atomic uint32_t count;
};

struct stack_lookup {
	uint32_t hash;
	uint32_t group;
	struct cost cost;
	size_t offset; /* of the stack, in its queue's buffer */
	uint32_t *id;  /* or NULL */
};

/* Lookups that wait for one shard's lock. */
struct lookup_queue {
	size_t count;
	struct stack_lookup lookups[QUEUE_LENGTH];
	struct buffer stacks;
};

struct stack_writer {
	struct stack_table *table;
	struct buffer encoded;
	struct lookup_queue queues[SHARDS];
};

void stack_unfold(const struct stack *stack, frame_list *frames)
{
	size_t depth = stack->depth;

	array_reserve(frames, depth);
	frames->count = depth;

	uint32_t *restrict into = frames->items;
	for (size_t i = 0; i < depth; i++)
		into[depth - 1 - i] = stack_frame(stack, i);
}

struct stack_table *stack_table_create(void)
{
	struct stack_table *table = mem_table(sizeof(*table));

	for (struct shard *shard = table->shards; shard < table->shards + SHARDS; shard++) {
		pthread_mutex_init(&shard->lock, NULL);
		shard->capacity = FIRST_CAPACITY;
		shard->slots = mem_zeroed(shard->capacity, sizeof(*shard->slots));
	}
	return table;
}

static void drop_index(struct shard *shard)
{
	free(shard->slots);
	shard->slots = NULL;
}

void stack_table_destroy(struct stack_table *table)
{
	for (size_t i = 0; table && i < SHARDS; i++) {
		drop_index(&table->shards[i]);
		array_free(&table->shards[i].rows);
		arena_deinit(&table->shards[i].stacks);
	}
	free(table);
}

stack_rows stack_table_take_rows(struct stack_table *table)
{
	stack_rows rows = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < SHARDS; i++) {
		count += table->shards[i].rows.count;
		drop_index(&table->shards[i]);
	}
	array_reserve(&rows, count);
	for (size_t i = 0; i < SHARDS; i++) {
		array_for_each (row, &table->shards[i].rows)
			array_push(&rows, *row);
		array_free(&table->shards[i].rows);
		if (count > MANY_ROWS)
			mem_return_unused();
	}
	return rows;
}

static size_t size_of_frames(const struct stack *stack)
{
	return sizeof(uint16_t) * stack->depth << stack->is_wide;
}

static size_t size_of_stack(const struct stack *stack)
{
	return roundup(sizeof(*stack) + size_of_frames(stack), _Alignof(struct stack));
}

static void make_room(struct shard *shard)
{
	size_t capacity = shard->capacity * 2;

	if (shard->rows.count + QUEUE_LENGTH <= shard->capacity / 4 * 3)
		return;

	struct stack_slot *slots = mem_table(capacity * sizeof(*slots));
	for (size_t old = 0; old < shard->capacity; old++) {
		size_t i = shard->slots[old].hash & (capacity - 1);

		if (!shard->slots[old].row_plus_one)
			continue;
		while (slots[i].row_plus_one)
			i = (i + 1) & (capacity - 1);
		slots[i] = shard->slots[old];
	}
	free(shard->slots);
	shard->slots = slots;
	shard->capacity = capacity;
	if (capacity * SHARDS > MANY_ROWS)
		mem_return_unused();
}

/* From slot `from` on: the first one that is free or has this hash. */
static struct stack_slot *next_candidate(const struct shard *shard, uint32_t hash, size_t from)
{
	size_t i = from & (shard->capacity - 1);

	while (shard->slots[i].row_plus_one && shard->slots[i].hash != hash)
		i = (i + 1) & (shard->capacity - 1);
	return &shard->slots[i];
}

static uint32_t add_row(struct shard *shard, const struct stack *stack,
			const struct stack_lookup *lookup)
{
	array_push(&shard->rows, (struct stack_row){ .stack = stack,
						     .group = lookup->group,
						     .is_wait = lookup->cost.waiting != 0 });
	return (uint32_t)shard->rows.count;
}

static struct stack_row *first_row(struct stack_table *table, struct shard *shard,
				   const struct stack_lookup *lookup, const struct stack *wanted)
{
	struct stack_slot *slot = next_candidate(shard, lookup->hash, lookup->hash);

	for (; slot->row_plus_one;
	     slot = next_candidate(shard, lookup->hash, (size_t)(slot - shard->slots) + 1)) {
		struct stack_row *row = &shard->rows.items[slot->row_plus_one - 1];

		if (row->stack->depth == wanted->depth && row->stack->is_wide == wanted->is_wide &&
		    memcmp(row->stack->halves, wanted->halves, size_of_frames(wanted)) == 0)
			return row;
	}

	struct stack *stack = arena_copy(&shard->stacks, wanted, size_of_stack(wanted));
	stack->id = table->count++;
	*slot = (struct stack_slot){ lookup->hash, add_row(shard, stack, lookup) };
	return array_last(&shard->rows);
}

static bool is_of_group(const struct stack_row *row, const struct stack_lookup *lookup)
{
	return row->group == lookup->group && row->is_wait == (lookup->cost.waiting != 0);
}

static uint32_t hash_with_group(const struct stack_lookup *lookup)
{
	uint64_t group = (uint64_t)lookup->group << 1 | (lookup->cost.waiting != 0);

	/* It must differ from the stack's own, or a further row could pass for the first. */
	return lookup->hash ^ MAX((uint32_t)hash_u64(group), 1U);
}

static struct stack_row *further_row(struct shard *shard, const struct stack_lookup *lookup,
				     const struct stack *stack)
{
	uint32_t hash = hash_with_group(lookup);
	struct stack_slot *slot = next_candidate(shard, hash, hash);

	for (; slot->row_plus_one;
	     slot = next_candidate(shard, hash, (size_t)(slot - shard->slots) + 1)) {
		struct stack_row *row = &shard->rows.items[slot->row_plus_one - 1];

		if (row->stack == stack && is_of_group(row, lookup))
			return row;
	}
	*slot = (struct stack_slot){ hash, add_row(shard, stack, lookup) };
	return array_last(&shard->rows);
}

static const struct stack *count_in(struct stack_table *table, struct shard *shard,
				    const struct stack_lookup *lookup, const struct stack *wanted)
{
	struct stack_row *row = first_row(table, shard, lookup, wanted);

	if (!is_of_group(row, lookup))
		row = further_row(shard, lookup, row->stack);
	stack_row_add(row, lookup->cost);
	return row->stack;
}

static const struct stack_row *prefetch_row(const struct shard *shard, uint32_t hash)
{
	uint32_t plus_one = next_candidate(shard, hash, hash)->row_plus_one;
	const struct stack_row *row = plus_one ? &shard->rows.items[plus_one - 1] : NULL;

	prefetch(row);
	return row;
}

/* A lookup goes from a slot to a row to a stack. Each step is fetched for all lookups at once. */
static void prefetch_lookups(const struct shard *shard, const struct lookup_queue *queue)
{
	const struct stack_row *rows[QUEUE_LENGTH];
	uint32_t further[QUEUE_LENGTH];
	size_t further_count = 0;

	for (size_t i = 0; i < queue->count; i++)
		prefetch(&shard->slots[queue->lookups[i].hash & (shard->capacity - 1)]);
	for (size_t i = 0; i < queue->count; i++)
		rows[i] = prefetch_row(shard, queue->lookups[i].hash);
	for (size_t i = 0; i < queue->count; i++) {
		if (!rows[i])
			continue;
		stack_prefetch(rows[i]->stack);
		if (is_of_group(rows[i], &queue->lookups[i]))
			continue;
		further[further_count] = hash_with_group(&queue->lookups[i]);
		prefetch(&shard->slots[further[further_count++] & (shard->capacity - 1)]);
	}
	for (size_t i = 0; i < further_count; i++)
		prefetch_row(shard, further[i]);
}

static void flush(struct stack_writer *writer, size_t shard_index)
{
	struct shard *shard = &writer->table->shards[shard_index];
	struct lookup_queue *queue = &writer->queues[shard_index];
	LOCK_UNTIL_RETURN(&shard->lock);

	make_room(shard);
	prefetch_lookups(shard, queue);
	for (size_t i = 0; i < queue->count; i++) {
		const struct stack_lookup *lookup = &queue->lookups[i];
		const struct stack *stack =
			count_in(writer->table, shard, lookup,
				 (const struct stack *)(queue->stacks.data + lookup->offset));

		if (lookup->id)
			*lookup->id = stack->id;
	}
	queue->count = queue->stacks.size = 0;
}

struct stack_writer *stack_writer_create(struct stack_table *table)
{
	struct stack_writer *writer = mem_zeroed(1, sizeof(*writer));

	writer->table = table;
	return writer;
}

void stack_writer_destroy(struct stack_writer *writer)
{
	for (size_t i = 0; writer && i < SHARDS; i++) {
		if (writer->queues[i].count)
			flush(writer, i);
		buffer_deinit(&writer->queues[i].stacks);
	}
	if (writer)
		buffer_deinit(&writer->encoded);
	free(writer);
}

/* The result holds until the next call. */
static const struct stack *encode(struct stack_writer *writer, const uint32_t *frames, size_t depth)
{
	struct stack *stack = (struct stack *)buffer_reserve(
		&writer->encoded, sizeof(*stack) + (depth + 1) * sizeof(uint32_t));
	uint16_t *halves = stack->halves;
	uint32_t all_bits = 0;

	for (size_t i = 0; i < depth; i++) {
		halves[i] = (uint16_t)frames[depth - 1 - i];
		all_bits |= frames[depth - 1 - i];
	}
	*stack = (struct stack){ .depth = (uint32_t)depth, .is_wide = all_bits > UINT16_MAX };
	for (size_t i = 0; stack->is_wide && i < depth; i++) {
		halves[2 * i] = (uint16_t)frames[depth - 1 - i];
		halves[2 * i + 1] = (uint16_t)(frames[depth - 1 - i] >> 16);
	}
	return stack;
}

void stack_writer_count(struct stack_writer *writer, const uint32_t *frames, size_t depth,
			uint32_t group, struct cost cost)
{
	stack_writer_identify(writer, frames, depth, group, cost, NULL);
}

void stack_writer_identify(struct stack_writer *writer, const uint32_t *frames, size_t depth,
			   uint32_t group, struct cost cost, uint32_t *id)
{
	const struct stack *stack = encode(writer, frames, depth);
	uint64_t hash = hash_bytes(stack->halves, size_of_frames(stack));
	size_t shard = hash >> (64 - SHARD_BITS);
	struct lookup_queue *queue = &writer->queues[shard];

	queue->lookups[queue->count++] =
		(struct stack_lookup){ (uint32_t)hash, group, cost, queue->stacks.size, id };
	buffer_append(&queue->stacks, stack, size_of_stack(stack));
	if (queue->count == QUEUE_LENGTH)
		flush(writer, shard);
}

const struct stack *stack_writer_intern(struct stack_writer *writer, const uint32_t *frames,
					size_t depth, uint32_t group, struct cost cost)
{
	const struct stack *stack = encode(writer, frames, depth);
	uint64_t hash = hash_bytes(stack->halves, size_of_frames(stack));
	struct shard *shard = &writer->table->shards[hash >> (64 - SHARD_BITS)];
	LOCK_UNTIL_RETURN(&shard->lock);

	make_room(shard);
	return count_in(writer->table, shard, &(struct stack_lookup){ (uint32_t)hash, group, cost },
			stack);
}
