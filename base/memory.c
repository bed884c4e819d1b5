#include "base/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void (*exhausted_handler)(void);

void mem_set_exhausted_handler(void (*handler)(void))
{
	exhausted_handler = handler;
}

void mem_exhausted(void)
{
	if (exhausted_handler)
		exhausted_handler();
	abort();
}

static void *or_exhausted(void *memory)
{
	if (!memory)
		mem_exhausted();
	return memory;
}

void *mem_alloc(size_t size)
{
	return or_exhausted(malloc(size ? size : 1));
}

void *mem_zeroed(size_t count, size_t size)
{
	return or_exhausted(calloc(count ? count : 1, size ? size : 1));
}

void *mem_table(size_t size)
{
	enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };
	void *table;

	if (posix_memalign(&table, size < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, size) != 0)
		mem_exhausted();
	if (size >= HUGE_PAGE)
		madvise(table, size, MADV_HUGEPAGE);
	return memset(table, 0, size);
}

void *mem_resize(void *old, size_t count, size_t size)
{
	return or_exhausted(reallocarray(old, count ? count : 1, size ? size : 1));
}

void mem_return_unused(void)
{
	malloc_trim(0);
}

void *mem_copy(const void *bytes, size_t size)
{
	void *copy = mem_alloc(size);
	return size ? memcpy(copy, bytes, size) : copy;
}

char *mem_strdup(const char *text)
{
	return or_exhausted(strdup(text));
}

char *mem_strndup(const char *text, size_t length)
{
	return or_exhausted(strndup(text, length));
}

char *mem_vprintf(const char *format, va_list args)
{
	char *text;
	if (vasprintf(&text, format, args) < 0)
		mem_exhausted();
	return text;
}

char *mem_printf(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	char *text = mem_vprintf(format, args);
	va_end(args);
	return text;
}

void mem_free_at(void *pointer_to_pointer)
{
	free(*(void **)pointer_to_pointer);
}
