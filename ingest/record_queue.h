/*
 * Items that wait to be taken in order of version; equal ones keep the order in which they came.
 * Each CPU's buffer is sorted already, so the queue keeps sorted runs, packed, and merges those.
 */
#pragma once

#include "base/heap.h"

/* Aligned to 8 bytes, and followed by its contents. */
struct queued_item {
	uint64_t version;
	uint32_t kind; /* the caller's */
	uint32_t size; /* with this header and padding */
};

/* A zeroed one is empty. */
struct record_queue {
	struct heap runs;	    /* by the version of their next item */
	struct queue_run *last_run; /* that may still grow; or NULL */
	uint64_t run_count;
	struct queue_chunk *spent;  /* holds the item that was taken last */
	struct queue_chunk *spares; /* of the full size; malloc would hand their pages back */
};

/* The queue must be empty. */
void record_queue_deinit(struct record_queue *queue);

/* Returns room for the contents. */
void *record_queue_push(struct record_queue *queue, uint64_t version, uint32_t kind, size_t size);
/* The first item, if its version is at most `limit`; else NULL. It holds until the next call. */
struct queued_item *record_queue_pop(struct record_queue *queue, uint64_t limit);
