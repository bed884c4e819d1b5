#include "profile/sample_queue.h"

#include <string.h>

void sample_queue_deinit(struct sample_queue *queue)
{
	array_free(&queue->samples);
	arena_deinit(&queue->arena);
}

static void *copy_items(struct sample_queue *queue, const void *items, size_t count, size_t size)
{
	return items && count ? arena_copy(&queue->arena, items, count * size) : NULL;
}

/* It needs twice the alignment that an arena gives. */
static const __uint128_t *copy_spread(struct sample_queue *queue, __uint128_t spread)
{
	char *room = arena_alloc(&queue->arena, 2 * sizeof(spread));

	return memcpy(room + -(uintptr_t)room % sizeof(spread), &spread, sizeof(spread));
}

void sample_queue_add(struct sample_queue *queue, const struct sample *sample, size_t field_count)
{
	struct waker *waker = copy_items(queue, sample->waker, 1, sizeof(*waker));

	if (waker)
		waker->frames = copy_items(queue, waker->frames, waker->depth, sizeof(uint32_t));
	array_push(&queue->samples, *sample);

	struct sample *copy = array_last(&queue->samples);
	copy->wait = copy_items(queue, sample->wait, 1, sizeof(*sample->wait));
	copy->waker = waker;
	copy->frames = copy_items(queue, sample->frames, sample->depth, sizeof(uint32_t));
	copy->addresses = copy_items(queue, sample->addresses, sample->depth, sizeof(uint64_t));
	copy->fields = copy_items(queue, sample->fields, field_count, sizeof(uint64_t));
	copy->spread =
		sample->spread && *sample->spread ? copy_spread(queue, *sample->spread) : NULL;
	copy->sites = NULL;
}

void sample_queue_clear(struct sample_queue *queue)
{
	queue->samples.count = 0;
	arena_deinit(&queue->arena);
}
