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

struct record_scanner_parts {
	struct header *header;
	struct processes *processes;
	struct block_store *store;
	/* The input that has the header, then any bare record files of a directory. */
	struct input **inputs;
	size_t input_count;
	struct progress *progress;
};

struct record_scanner;

/* Borrows the parts. */
struct record_scanner *record_scanner_create(const struct record_scanner_parts *parts);
void record_scanner_destroy(struct record_scanner *scanner);

/*
 * Reads on until a block is ready; it is the caller's to drop. *block is NULL at the end.
 * No block comes before the default event has had a sample, so that the choice of event is final.
 */
bool record_scanner_next_block(struct record_scanner *scanner, struct block **block,
			       struct error *err);

/* The lowest version of any sample in the blocks still to come. */
uint64_t record_scanner_oldest_version(const struct record_scanner *scanner);

/* How many samples the event has had so far. */
uint64_t record_scanner_samples_of(const struct record_scanner *scanner, size_t event);
