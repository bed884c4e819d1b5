#include "ingest/block.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

enum { RESIDENT_BUDGET = 20 << 20 };

void block_store_init(struct block_store *store)
{
	*store = (struct block_store){ .scratch = -1 };
}

void block_store_deinit(struct block_store *store)
{
	file_close_at(&store->scratch);
}

static bool spill(struct block_store *store, struct block *block, const struct buffer *bytes,
		  struct error *err)
{
	if (store->scratch < 0)
		store->scratch = file_open_scratch(err);
	if (store->scratch < 0)
		return false;
	if (!file_write(store->scratch, bytes->data, bytes->size, err))
		return error_wrap(err, "scratch file (set TMPDIR to move it)");
	block->is_spilled = true;
	block->fd = store->scratch;
	block->offset = store->scratch_size;
	store->scratch_size += bytes->size;
	return true;
}

bool block_store_keep(struct block_store *store, struct block *block, const struct buffer *bytes,
		      struct error *err)
{
	block->size = bytes->size;
	if (store->resident + bytes->size > RESIDENT_BUDGET)
		return spill(store, block, bytes, err);
	store->resident += bytes->size;
	block->bytes = mem_copy(bytes->data, bytes->size);
	return true;
}

void block_store_drop(struct block_store *store, struct block *block)
{
	if (block->bytes)
		store->resident -= block->size;
	/* Where a file system cannot do this, the space comes back at the end instead. */
	if (block->is_spilled)
		fallocate(block->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  (off_t)block->offset, (off_t)block->size);
	free(block->bytes);
	free(block);
}
