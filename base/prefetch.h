#pragma once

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
