/*
 * Keeps any number of samples in bounded memory, and gives those of some origins back in order of
 * time. Sorted runs go to a scratch file; where there is no room for one, they stay in memory.
 */
#pragma once

#include "base/error.h"
#include "base/heap.h"
#include "profile/stack_table.h"

struct timed_sample {
	uint64_t time;
	uint64_t tie_break;
	uint64_t weight;
	const struct stack *stack;
	uint32_t origin; /* a small number */
};

typedef ARRAY(struct timed_sample) timed_samples;

/* A worker should hand its samples over when it has so many. */
enum { SPOOL_RUN_LENGTH = 1 << 16 };

/* What is known of an origin's samples without reading them. */
struct origin_summary {
	uint64_t weight;
	struct timed_sample last;
};

struct sample_spool;

struct sample_spool *sample_spool_create(void);
/* Accepts NULL. */
void sample_spool_destroy(struct sample_spool *spool);

/* Takes the samples, and leaves the array empty. Safe from any thread. */
void sample_spool_add(struct sample_spool *spool, timed_samples *samples);

/* The rest is for after the last samples, and for origins that have some. */
struct origin_summary sample_spool_summary(const struct sample_spool *spool, uint32_t origin);

static inline bool timed_sample_precedes(const struct timed_sample *a, const struct timed_sample *b)
{
	return a->time != b->time ? a->time < b->time : a->tie_break < b->tie_break;
}

struct spool_reader {
	struct sample_spool *spool;
	struct heap stretches;
};

struct spool_reader spool_reader_open(struct sample_spool *spool, const uint32_t *origins,
				      size_t count);
/* False at the end. A reader must be read to there, which frees it. */
bool spool_reader_next(struct spool_reader *reader, struct timed_sample *sample);
/* Of the next sample; UINT64_MAX at the end. */
uint64_t spool_reader_next_time(const struct spool_reader *reader);

/* False if the scratch file could not be read, so that some reader has lacked samples. */
bool sample_spool_check(const struct sample_spool *spool, struct error *err);
