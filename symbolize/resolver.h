/* Turns raw samples into stacks of frame ids. Each worker has its own; the hot loop lives here. */
#pragma once

#include "ingest/processes.h"
#include "ingest/raw_sample.h"
#include "symbolize/chain.h"
#include "symbolize/code/site.h"
#include "symbolize/code_tables.h"
#include "symbolize/symbolizer.h"
#include "symbolize/unwind/unwind.h"

struct resolver_options {
	struct code_tables *tables; /* to share with resolvers of the same options; or NULL */
	bool counts;		    /* note each binary that is hit, for the warnings */
	bool keeps_addresses;
	bool skips_callers; /* a stack may then end after its leaf's function */
	bool stitches;	    /* samples must then come in time order */
};

/* A thread as it was at the time of a sample. */
struct sampled_thread {
	int32_t pid;
	int32_t tid;
	uint32_t thread_label; /* frame ids */
	uint32_t process_label;
	uint32_t space_ids[2]; /* of its user space, and the kernel's */
	struct task task;
};

/* Belongs to the resolver until its next call. */
struct resolved_stack {
	const uint32_t *frames;	   /* leaf first; never empty; a cut stack ends in [truncated] */
	const uint64_t *addresses; /* for each frame, if kept */
	size_t depth;
	bool has_inlined;
	enum truncation truncation;
};

struct resolver;

struct resolver *resolver_create(struct symbolizer *symbolizer, struct processes *processes,
				 struct resolver_options options);
void resolver_destroy(struct resolver *resolver);

bool resolver_stitches(const struct resolver *resolver);

/* For a sample that comes soon. Its leaf is the frame least likely to be in the CPU's cache. */
void resolver_prefetch(struct resolver *resolver, const struct raw_sample *sample);

/* Cheap, so that a sample can be rejected before its stack is resolved. */
const struct sampled_thread *resolver_thread(struct resolver *resolver,
					     const struct raw_sample *sample);
const struct resolved_stack *resolver_stack(struct resolver *resolver,
					    const struct raw_sample *sample,
					    const struct sampled_thread *thread);
/* For the addresses of the last stack. */
struct stack_sites resolver_stack_sites(struct resolver *resolver, const struct raw_sample *sample,
					const struct sampled_thread *thread);
/* The addresses behind the last stack. */
const struct chain *resolver_chain(const struct resolver *resolver);
