#include "symbolize/unwind/rule_store.h"

#include "base/numbers.h"

enum {
	BLOCK_SIZE = 512,
	MAX_ROWS = 1 << 20, /* past this the store starts afresh */
};

/* Cut to its block, whose rows form a list. */
struct stored_row {
	uint32_t older; /* an index + 1 */
	uint32_t rule;
	uint16_t start;
	uint16_t end;
	uint8_t frames;
};

static void drop_rows(struct rule_store *store)
{
	map_deinit(&store->newest_row);
	array_free(&store->rows);
}

void rule_store_deinit(struct rule_store *store)
{
	drop_rows(store);
	interner_deinit(&store->rules);
}

const struct rule *rule_store_find(const struct rule_store *store, uint64_t elf_vaddr,
				   unsigned frames)
{
	uint64_t offset = elf_vaddr % BLOCK_SIZE;

	for (uint64_t next = map_get(&store->newest_row, elf_vaddr / BLOCK_SIZE); next;) {
		const struct stored_row *row = &store->rows.items[next - 1];
		if (offset >= row->start && offset < row->end && (row->frames & frames))
			return store->rules.entries.items[row->rule].bytes;
		next = row->older;
	}
	return NULL;
}

const struct rule *rule_store_add(struct rule_store *store, uint64_t elf_vaddr, uint64_t size,
				  unsigned frames, const struct rule *rule)
{
	if (store->rows.count == MAX_ROWS)
		drop_rows(store);

	uint64_t *newest = map_at(&store->newest_row, elf_vaddr / BLOCK_SIZE);
	uint64_t offset = elf_vaddr % BLOCK_SIZE;
	struct stored_row row = {
		.older = (uint32_t)*newest,
		.rule = interner_add(&store->rules, rule, rule_size(rule)),
		.start = (uint16_t)offset,
		.end = (uint16_t)(offset + MIN(size, BLOCK_SIZE - offset)),
		.frames = (uint8_t)frames,
	};
	array_push(&store->rows, row);
	*newest = store->rows.count;
	return store->rules.entries.items[row.rule].bytes;
}
