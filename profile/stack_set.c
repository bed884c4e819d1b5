#include "profile/stack_set.h"

#include <string.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/lock.h"
#include "base/prefetch.h"
#include "symbolize/frame_table.h"

enum { SHARD_BITS = 4, SHARDS = 1 << SHARD_BITS, BATCH = 48, FIRST_CAPACITY = 256 };

struct slot {
	uint32_t hash;
	struct kept_stack *stack; /* NULL in a free slot */
} __attribute__((packed));

struct shard {
	_Alignas(64) pthread_mutex_t lock;
	struct slot *slots;
	size_t capacity;
	size_t count;
	struct arena arena;
};

struct stack_set {
	struct shard shards[SHARDS];
};

/* Stacks that wait for one shard's lock. */
struct batch {
	size_t count;
	uint32_t hashes[BATCH];
	size_t offsets[BATCH];
	struct buffer stacks;
};

struct stack_feeder {
	struct stack_set *set;
	struct buffer staged;
	struct batch batches[SHARDS];
};

struct stack_set *stack_set_create(void)
{
	struct stack_set *set = mem_table(sizeof(*set));

	for (struct shard *shard = set->shards; shard < set->shards + SHARDS; shard++) {
		pthread_mutex_init(&shard->lock, NULL);
		shard->capacity = FIRST_CAPACITY;
		shard->slots = mem_zeroed(shard->capacity, sizeof(struct slot));
	}
	return set;
}

void stack_set_destroy(struct stack_set *set)
{
	for (size_t i = 0; set && i < SHARDS; i++) {
		free(set->shards[i].slots);
		arena_deinit(&set->shards[i].arena);
	}
	free(set);
}

kept_stacks stack_set_finish(struct stack_set *set)
{
	kept_stacks stacks = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < SHARDS; i++)
		count += set->shards[i].count;
	array_reserve(&stacks, count);
	for (struct shard *shard = set->shards; shard < set->shards + SHARDS; shard++) {
		for (size_t i = 0; i < shard->capacity; i++)
			if (shard->slots[i].stack)
				array_push(&stacks, shard->slots[i].stack);
		free(shard->slots);
		shard->slots = NULL;
		shard->capacity = shard->count = 0;
	}
	return stacks;
}

static size_t size_of_ids(const struct kept_stack *stack)
{
	return (size_t)stack->depth * stack->id_size;
}

static size_t size_of_stack(const struct kept_stack *stack)
{
	return roundup(offsetof(struct kept_stack, halves) + size_of_ids(stack),
		       _Alignof(struct kept_stack));
}

static void grow(struct shard *shard)
{
	size_t capacity = shard->capacity * 2;
	struct slot *slots = mem_table(capacity * sizeof(*slots));

	for (size_t old = 0; old < shard->capacity; old++) {
		size_t i = shard->slots[old].hash & (capacity - 1);

		if (!shard->slots[old].stack)
			continue;
		while (slots[i].stack)
			i = (i + 1) & (capacity - 1);
		slots[i] = shard->slots[old];
	}
	free(shard->slots);
	shard->slots = slots;
	shard->capacity = capacity;
}

/* From slot `from` on: the first one that is free or has this hash. */
static size_t next_candidate(const struct shard *shard, uint32_t hash, size_t from)
{
	size_t i = from & (shard->capacity - 1);

	while (shard->slots[i].stack && shard->slots[i].hash != hash)
		i = (i + 1) & (shard->capacity - 1);
	return i;
}

static void insert(struct shard *shard, uint32_t hash, const struct kept_stack *added)
{
	size_t i = next_candidate(shard, hash, hash);

	for (struct kept_stack *known; (known = shard->slots[i].stack);
	     i = next_candidate(shard, hash, i + 1)) {
		if (known->depth == added->depth && known->id_size == added->id_size &&
		    memcmp(known->halves, added->halves, size_of_ids(added)) == 0) {
			cost_add(&known->cost, added->cost);
			return;
		}
	}
	shard->slots[i] =
		(struct slot){ hash, arena_copy(&shard->arena, added, size_of_stack(added)) };
	shard->count++;
}

static void flush(struct shard *shard, struct batch *batch)
{
	LOCK_UNTIL_RETURN(&shard->lock);

	if (shard->count + BATCH > shard->capacity / 4 * 3)
		grow(shard);
	for (size_t i = 0; i < batch->count; i++)
		prefetch(&shard->slots[batch->hashes[i] & (shard->capacity - 1)]);
	for (size_t i = 0; i < batch->count; i++) {
		const char *known =
			(const char *)shard
				->slots[next_candidate(shard, batch->hashes[i], batch->hashes[i])]
				.stack;
		if (known) {
			prefetch(known);
			prefetch(known + 64);
		}
	}
	for (size_t i = 0; i < batch->count; i++)
		insert(shard, batch->hashes[i],
		       (const struct kept_stack *)(batch->stacks.data + batch->offsets[i]));
	batch->count = batch->stacks.size = 0;
}

struct stack_feeder *stack_feeder_create(struct stack_set *set)
{
	struct stack_feeder *feeder = mem_zeroed(1, sizeof(*feeder));

	feeder->set = set;
	return feeder;
}

void stack_feeder_destroy(struct stack_feeder *feeder)
{
	for (size_t i = 0; i < SHARDS; i++) {
		flush(&feeder->set->shards[i], &feeder->batches[i]);
		buffer_deinit(&feeder->batches[i].stacks);
	}
	buffer_deinit(&feeder->staged);
	free(feeder);
}

static void encode(struct kept_stack *stack, const uint32_t *ids, size_t depth, uint32_t root)
{
	uint16_t *halves = stack->halves;
	uint32_t all_bits = root == FRAME_NONE ? 0 : root;

	stack->depth = (uint32_t)depth + (root != FRAME_NONE);
	stack->id_size = sizeof(uint16_t);
	for (size_t i = 0; i < depth; i++) {
		halves[i] = (uint16_t)ids[i];
		all_bits |= ids[i];
	}
	halves[depth] = (uint16_t)root;
	if (all_bits <= UINT16_MAX)
		return;

	stack->id_size = sizeof(uint32_t);
	for (size_t i = 0; i <= depth; i++) {
		uint32_t id = i < depth ? ids[i] : root;
		halves[2 * i] = (uint16_t)id;
		halves[2 * i + 1] = (uint16_t)(id >> 16);
	}
}

void stack_feeder_add(struct stack_feeder *feeder, const uint32_t *ids, size_t depth, uint32_t root,
		      struct cost cost)
{
	struct kept_stack *stack = (struct kept_stack *)buffer_reserve(
		&feeder->staged, sizeof(*stack) + (depth + 3) * sizeof(uint32_t));

	stack->cost = cost;
	encode(stack, ids, depth, root);

	uint64_t hash = hash_bytes(stack->halves, size_of_ids(stack));
	size_t shard = hash >> (64 - SHARD_BITS);
	struct batch *batch = &feeder->batches[shard];

	batch->hashes[batch->count] = (uint32_t)hash;
	batch->offsets[batch->count++] = batch->stacks.size;
	buffer_append(&batch->stacks, stack, size_of_stack(stack));
	if (batch->count == BATCH)
		flush(&feeder->set->shards[shard], batch);
}
