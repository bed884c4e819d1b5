#include "symbolize/code_tables.h"

#include <sys/mman.h>

#include "base/interner.h"
#include "base/lock.h"

/* Address space, for eight times as much code. Only the pages that get filled take memory. */
enum { RESERVED_LIMIT = 256 << 20 };

struct code_table {
	code_word *words;
	size_t size; /* in bytes */
};

struct code_tables {
	pthread_mutex_t lock;
	struct interner blocks;
	ARRAY(struct code_table) by_block;
	size_t reserved;
};

struct code_tables *code_tables_create(void)
{
	struct code_tables *tables = mem_zeroed(1, sizeof(*tables));

	pthread_mutex_init(&tables->lock, NULL);
	return tables;
}

void code_tables_destroy(struct code_tables *tables)
{
	if (!tables)
		return;
	array_for_each (table, &tables->by_block)
		munmap(table->words, table->size);
	array_free(&tables->by_block);
	interner_deinit(&tables->blocks);
	pthread_mutex_destroy(&tables->lock);
	free(tables);
}

code_word *code_tables_get(struct code_tables *tables, struct code_block block)
{
	LOCK_UNTIL_RETURN(&tables->lock);
	uint32_t known = interner_find(&tables->blocks, &block, sizeof(block));
	size_t size = block.size / GRANULE_SIZE * sizeof(code_word);

	if (known != INTERNER_ABSENT)
		return tables->by_block.items[known].words;
	if (tables->reserved + size > RESERVED_LIMIT)
		return NULL;

	/*
	 * Not from calloc, which might clear, and so touch, the pages that no sample will need. Nor
	 * private: each page is read before it is written, and replacing the zero page would
	 * interrupt every other worker.
	 */
	void *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (words == MAP_FAILED)
		return NULL;
	interner_add(&tables->blocks, &block, sizeof(block));
	array_push(&tables->by_block, (struct code_table){ .words = words, .size = size });
	tables->reserved += size;
	return words;
}
