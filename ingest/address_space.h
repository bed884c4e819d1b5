/*
 * What a process has mapped, at one moment. A space never changes: adding a map gives a new one
 * that shares the old. So any thread can read any moment without a lock, and fork copies a pointer.
 * NULL is the empty space.
 */
#pragma once

#include "base/arena.h"
#include "ingest/catalog.h"

struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t file_offset;
	const struct recorded_binary *binary;
	bool is_data;	     /* not executable; the bytecode of dex files still runs from there */
	bool is_jit_symfile; /* simpleperf: symbols are by runtime address */
};

/* A stretch in which one map shows, or none. */
struct segment {
	uint64_t start;
	uint64_t end;
	const struct mapping *mapping;
};

struct address_space;

/* Where spaces live. Zeroed is empty. */
struct address_spaces {
	struct arena arena;
	uint32_t last_id;
};

/* The new map hides what it overlaps. */
const struct address_space *address_space_add(const struct address_space *space,
					      const struct mapping *mapping,
					      struct address_spaces *all);

/* Tells it from all others; 0 for the empty space. */
uint32_t address_space_id(const struct address_space *space);

/* The stretch around the address. */
struct segment address_space_find(const struct address_space *space, uint64_t runtime_addr);
