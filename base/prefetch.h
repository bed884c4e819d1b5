#pragma once

#include <stddef.h>

/*
 * Starts to fetch a cache line. To gcc a function that only prefetches has no effect, and it drops
 * the calls to it; the empty statement counts as one.
 */
static inline void prefetch(const void *address)
{
	__builtin_prefetch(address);
	__asm__ volatile("");
}

/* For bytes that are read once, and should not push those that are read often out of the cache. */
static inline void prefetch_once(const void *address)
{
	__builtin_prefetch(address, 0, 0);
	__asm__ volatile("");
}

static inline void prefetch_range(const void *start, size_t size)
{
	enum { LINE = 64 };

	for (size_t at = 0; at < size; at += LINE)
		prefetch((const char *)start + at);
}
