#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { ALIGNMENT = 8, SMALLEST_CHUNK = 1 << 10, LARGEST_CHUNK = 1 << 20 };

struct arena_chunk {
	struct arena_chunk *older;
	_Alignas(ALIGNMENT) char bytes[];
};

void arena_deinit(struct arena *arena)
{
	while (arena->newest) {
		struct arena_chunk *chunk = arena->newest;
		arena->newest = chunk->older;
		free(chunk);
	}
	*arena = (struct arena){ 0 };
}

static void add_chunk(struct arena *arena, size_t needed)
{
	size_t usual = MIN(MAX(arena->total, (size_t)SMALLEST_CHUNK), (size_t)LARGEST_CHUNK);
	size_t size = MAX(needed, usual);
	struct arena_chunk *chunk = mem_alloc(sizeof(*chunk) + size);

	chunk->older = arena->newest;
	arena->newest = chunk;
	arena->next = chunk->bytes;
	arena->left = size;
	arena->total += size;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	if (size > SIZE_MAX / 2)
		mem_exhausted();
	size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	if (!arena->next || size > arena->left)
		add_chunk(arena, size);

	void *memory = arena->next;
	arena->next += size;
	arena->left -= size;
	return memory;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	void *copy = arena_alloc(arena, size);
	return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
	char *copy = arena_alloc(arena, length + 1);
	if (length)
		memcpy(copy, text, length);
	copy[length] = '\0';
	return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return arena_text(arena, text, strlen(text));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	AUTO_FREE char *text = mem_vprintf(format, args);
	va_end(args);
	return arena_strdup(arena, text);
}
