#include "ingest/block.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lock.h"

enum { RESIDENT_BUDGET = 20 << 20, POOLED_SIZE = COPIED_STRIDE + (64 << 10) };

void block_store_init(struct block_store *store)
{
	*store = (struct block_store){ .scratch = -1, .lock = PTHREAD_MUTEX_INITIALIZER };
}

void block_store_deinit(struct block_store *store)
{
	file_close_at(&store->scratch);
	array_for_each (buffer, &store->spare_buffers)
		free(*buffer);
	array_free(&store->spare_buffers);
}

static bool uses_pool(size_t size)
{
	return COPIED_STRIDE <= size && size <= POOLED_SIZE;
}

static uint8_t *take_buffer(struct block_store *store)
{
	LOCK_UNTIL_RETURN(&store->lock);
	return store->spare_buffers.count ?
		       store->spare_buffers.items[--store->spare_buffers.count] :
		       mem_alloc(POOLED_SIZE);
}

static void return_buffer(struct block_store *store, uint8_t *buffer)
{
	LOCK_UNTIL_RETURN(&store->lock);
	array_push(&store->spare_buffers, buffer);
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
	block->bytes = uses_pool(block->size) ? take_buffer(store) : mem_alloc(block->size);
	memcpy(block->bytes, bytes->data, block->size);
	return true;
}

void block_store_drop(struct block_store *store, struct block *block)
{
	size_t resident = block->bytes ? block->size : 0;

	if (uses_pool(resident))
		return_buffer(store, block->bytes);
	else
		free(block->bytes);
	store->resident -= resident;
	/* Where a file system cannot do this, the space comes back at the end instead. */
	if (block->is_spilled)
		fallocate(block->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  (off_t)block->offset, (off_t)block->size);
	free(block);
}
