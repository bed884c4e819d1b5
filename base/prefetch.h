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
