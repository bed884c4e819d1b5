#pragma once

#include <stddef.h>
#include <stdint.h>

/* Every input bit reaches every output bit, so any slice of the result can index a table. */
static inline uint64_t hash_u64(uint64_t value)
{
	__uint128_t product = (__uint128_t)(value ^ 0x2d358dccaa6c78a5) * 0x9e3779b97f4a7c15;
	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* XXH3 with no seed: stable across runs and machines. */
uint64_t hash_bytes(const void *bytes, size_t size);
__uint128_t hash_bytes_128(const void *bytes, size_t size);
