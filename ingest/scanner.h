/*
 * Walks the record headers of a recording, once: feeds the process model, and hands out blocks of
 * samples when nothing that could change their meaning can still arrive. One thread at a time.
 */
#pragma once

#include "base/progress.h"
#include "ingest/block.h"
#include "ingest/header.h"
#include "ingest/input.h"
#include "ingest/processes.h"

struct scanner_parts {
	struct header *header;
	struct processes *processes;
	struct block_store *store;
	/* The input that has the header, then any bare record files of a directory. */
	struct input **inputs;
	size_t input_count;
	struct progress *progress;
};

struct scanner;

/* Borrows the parts. */
struct scanner *scanner_create(const struct scanner_parts *parts);
void scanner_destroy(struct scanner *scanner);

/*
 * Reads on until a block is ready; it is the caller's to drop. *block is NULL at the end.
 * No block comes before the first event has had a sample, so that its choice is settled.
 */
bool scanner_next_block(struct scanner *scanner, struct block **block, struct error *err);

/* No block that it has yet to hand out holds a sample below this version. */
uint64_t scanner_oldest_version(const struct scanner *scanner);

/* How many samples the event has had so far. */
uint64_t scanner_samples_of(const struct scanner *scanner, size_t event);
