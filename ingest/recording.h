/* A perf or simpleperf recording, as blocks of samples for any number of threads. */
#pragma once

#include "base/progress.h"
#include "ingest/block.h"
#include "ingest/header.h"
#include "ingest/input.h"
#include "ingest/processes.h"

struct recording;

/*
 * Takes over the input, which is the file at `path`; the path leads to the other files of a
 * `--threads` directory. Reads as far as the first block, so that the facts and events are final.
 */
struct recording *recording_open(struct input *input, const char *path, struct progress *progress,
				 struct error *err);
void recording_close(struct recording *recording);

struct header *recording_header(struct recording *recording);
struct processes *recording_processes(struct recording *recording);
/* The event's samples so far. Do not call it while threads take blocks. */
uint64_t recording_samples_of(const struct recording *recording, size_t event);

/*
 * One way to read: each thread takes blocks, in no particular order, until it gets NULL, and gives
 * each back. The threads take turns at scanning.
 */
bool recording_take_block(struct recording *recording, struct block **block, struct error *err);
void recording_give_back(struct recording *recording, struct block *block);
/* Makes the blocks that were not given back available again. No thread may be taking any. */
void recording_put_back(struct recording *recording);

/*
 * The other way: scan to the end first, and keep the blocks for any number of passes. Those that
 * end more than `keep_last` nanoseconds before the last sample are freed.
 */
bool recording_index(struct recording *recording, uint64_t keep_last, struct error *err);
/* NULL unless it has been indexed. */
struct block **recording_blocks(struct recording *recording, size_t *count);

/* Adds warnings of what the scanner found: damage, losses and unknown parts. */
void recording_warn(const struct recording *recording, uint64_t malformed_samples,
		    struct warnings *warnings);
/* The number of lost samples, or of lost records where the recorder does not tell them apart. */
uint64_t recording_lost(const struct recording *recording);

/* input_check for each of its files. */
bool recording_check_inputs(const struct recording *recording, struct error *err);
