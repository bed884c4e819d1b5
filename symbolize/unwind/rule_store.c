#include "symbolize/unwind/rule_store.h"

#include "base/numbers.h"

enum {
	BLOCK_SIZE = 1024,
	MAX_ROWS = 1 << 19, /* past this the store starts afresh */
};

/* A row of CFI, clipped to its block. */
struct stored_row {
	uint32_t rule;
	uint32_t start : 15;
	uint32_t end : 15;
	uint32_t frames : 2;
};

struct row_block {
	ARRAY(struct stored_row) rows;
};

static void drop_rows(struct rule_store *store)
{
	array_for_each (block, &store->blocks)
		array_free(&block->rows);
	array_free(&store->blocks);
	map_deinit(&store->block_index);
	store->row_count = 0;
}

void rule_store_deinit(struct rule_store *store)
{
	drop_rows(store);
	interner_deinit(&store->rules);
}

const struct unwind_rule *rule_store_find(const struct rule_store *store, uint64_t elf_vaddr,
					  unsigned frames)
{
	uint64_t index = map_get(&store->block_index, elf_vaddr / BLOCK_SIZE);
	unsigned offset = elf_vaddr % BLOCK_SIZE;

	if (!index)
		return NULL;
	array_for_each (row, &store->blocks.items[index - 1].rows)
		if (offset - row->start < (unsigned)(row->end - row->start) &&
		    (row->frames & frames))
			return store->rules.entries.items[row->rule].bytes;
	return NULL;
}

static struct row_block *block_at(struct rule_store *store, uint64_t elf_vaddr)
{
	uint64_t *index = map_at(&store->block_index, elf_vaddr / BLOCK_SIZE);

	if (!*index)
		*index = store->blocks.count + 1;
	array_extend(&store->blocks, *index);
	return &store->blocks.items[*index - 1];
}

const struct unwind_rule *rule_store_add(struct rule_store *store, uint64_t elf_vaddr,
					 uint64_t size, unsigned frames,
					 const struct unwind_rule *rule)
{
	unsigned offset = elf_vaddr % BLOCK_SIZE;
	struct stored_row added = {
		.rule = interner_add(&store->rules, rule, rule_size(rule)),
		.start = offset,
		.end = offset + MIN(size, BLOCK_SIZE - offset),
		.frames = frames,
	};
	const struct unwind_rule *kept = store->rules.entries.items[added.rule].bytes;

	if (store->row_count == MAX_ROWS)
		drop_rows(store);
	struct row_block *block = block_at(store, elf_vaddr);

	/* A row is known from the lowest address that was asked about, so it may grow downward. */
	array_for_each (row, &block->rows) {
		if (row->end == added.end && row->rule == added.rule && row->frames == frames) {
			row->start = MIN(row->start, added.start);
			return kept;
		}
	}
	array_push(&block->rows, added);
	store->row_count++;
	return kept;
}
