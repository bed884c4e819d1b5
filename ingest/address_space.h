/*
 * What a process has mapped, at one time. A space never changes: adding a map gives a new one
 * that shares the old. So any thread can read any of them without a lock, and fork copies a
 * pointer. NULL is the empty space. References are counted, by one thread at a time.
 */
#pragma once

#include "ingest/catalog.h"

struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t file_offset;
	const struct recorded_binary *binary;
	bool is_data;	     /* not executable; the bytecode of dex files still runs from there */
	bool is_jit_symfile; /* simpleperf: symbols are by runtime address */
};

/* A range of addresses that belongs to one mapping, or to none if that is NULL. */
struct map_segment {
	uint64_t start;
	uint64_t end;
	const struct mapping *mapping;
};

struct address_space;

/*
 * The new map hides what it overlaps. The caller gets a reference to the result, and keeps its own
 * to `space`. Ids are counted in *last_id.
 */
struct address_space *address_space_add(struct address_space *space, const struct mapping *mapping,
					uint32_t *last_id);
struct address_space *address_space_keep(struct address_space *space);
void address_space_release(struct address_space *space);

/* Unique among the spaces of a recording; 0 for the empty space. */
uint32_t address_space_id(const struct address_space *space);

/* The segment that holds the address. */
struct map_segment address_space_find(const struct address_space *space, uint64_t runtime_addr);
