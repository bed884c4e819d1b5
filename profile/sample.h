/* A sample with names, as every report sees it, whatever kind of file it came from. */
#pragma once

#include "base/numbers.h"
#include "ingest/wait.h"
#include "symbolize/frame_table.h"
#include "symbolize/truncation.h"

struct stack_sites;

struct cost {
	uint64_t samples;
	uint64_t weight;
	uint64_t waiting; /* the part of the weight that is of waits; set by the engine */
};

static inline void cost_add(struct cost *sum, struct cost added)
{
	sum->samples = saturating_add(sum->samples, added.samples);
	sum->weight = saturating_add(sum->weight, added.weight);
	sum->waiting = saturating_add(sum->waiting, added.waiting);
}

/* The stack of a wait that has no sample. */
#define NO_STACK_NAME "[no stack]"

/* The thread that ended a wait, or the one that an interrupt which did so happened to hit. */
struct waker {
	uint32_t thread; /* its name, as the id of a label frame */
	enum wakeup_context context;
	const uint32_t *frames; /* as in a sample */
	size_t depth;
};

struct sample {
	uint64_t time;	  /* 0 in a source without times; of a wait, its start */
	uint64_t ordinal; /* grows with the position in the source */
	struct cost cost; /* of several samples, in a source that holds only totals */
	int32_t pid;	  /* these three are -1 when unknown */
	int32_t tid;
	int32_t cpu;
	uint32_t process_generation; /* how many processes of its run had the pid before */
	uint32_t thread_generation;
	uint32_t run;	 /* index among the runs that the query has read; set by the query */
	uint32_t event;	 /* index among the source's events */
	uint32_t slot;	 /* index among the query's events, set by the engine */
	uint32_t thread; /* their names, as ids of label frames */
	uint32_t process;

	/* NULL unless it is time off the CPU. A source weighs a wait by its length. */
	const struct wait *wait;
	const struct waker *waker; /* NULL unless asked for and known; comes with the stack */

	/* Frame ids, leaf first, and never none. A stack known to be cut ends in [truncated]. */
	const uint32_t *frames;
	size_t depth;
	bool lacks_inlined; /* known to have no inlined frames, which spares looking for them */
	const uint64_t *addresses;	 /* of each frame; NULL unless asked for and known */
	const uint64_t *fields;		 /* one for each of its event's, if asked for */
	const struct stack_sites *sites; /* what those addresses mean; NULL without them */
	enum truncation truncation;

	/* Of a total from a snapshot without times, so that its noise is that of its samples. */
	uint8_t time_block;
	const __uint128_t
		*spread; /* what the squares of their weights exceed equal ones by; or NULL */
};

/* An id alone does not say which process or thread it is: ids are reused, and runs share them. */
struct task_id {
	int32_t id;
	uint32_t generation;
	uint32_t run;
};

static inline struct task_id sample_process_id(const struct sample *sample)
{
	return (struct task_id){ sample->pid, sample->process_generation, sample->run };
}

static inline struct task_id sample_thread_id(const struct sample *sample)
{
	return (struct task_id){ sample->tid, sample->thread_generation, sample->run };
}

/* Of a wait, or of a total of them. 0 where that is not known. */
static inline uint64_t sample_longest_wait(const struct sample *sample)
{
	const struct wait *wait = sample->wait;

	return wait->is_total ? MIN(wait->longest, wait->length) : wait->length;
}

/* Σw² of the samples that it stands for. */
static inline __uint128_t sample_squares(const struct sample *sample)
{
	__uint128_t square = (__uint128_t)sample->cost.weight * sample->cost.weight;

	if (sample->cost.samples <= 1)
		return square;
	return square / sample->cost.samples + (sample->spread ? *sample->spread : 0);
}

/* For output that says in another way that a stack was cut. */
static inline size_t sample_depth_without_mark(const struct sample *sample,
					       const struct frame_table *frames)
{
	return sample->depth -
	       (truncation_is_broken(sample->truncation) && sample->depth > 1 &&
		frame_table_get(frames, sample->frames[sample->depth - 1])->key.flags & FRAME_MARK);
}
