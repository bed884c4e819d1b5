/*
 * For each image, a table with a word for each 32 bytes of its code, which says whose code that is.
 * All workers of a pass share the tables, so each function is looked up once. Safe from any thread.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum { GRANULE_BITS = 5, GRANULE_SIZE = 1 << GRANULE_BITS };

typedef _Atomic uint32_t code_word;

/* A table is for an aligned block of an image, whose size is a power of two. */
struct code_block {
	uint64_t start; /* within the image */
	uint64_t size;
	uint32_t image_tag;
	uint32_t has_generated_code;
};

struct code_tables;

struct code_tables *code_tables_create(void);
void code_tables_destroy(struct code_tables *tables);

/* Zeros at first. NULL once there are too many tables. */
code_word *code_tables_get(struct code_tables *tables, struct code_block block);
