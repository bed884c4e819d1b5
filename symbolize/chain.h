/* The addresses of a sample's stack, out of the several forms in which recorders give them. */
#pragma once

#include "base/array.h"
#include "ingest/header.h"
#include "ingest/raw_sample.h"

/* Leaf first: the kernel's, then the user's. Reused from sample to sample; zeroed is empty. */
struct chain {
	/* In `copy`, or borrowed from the sample. */
	struct {
		const uint64_t *items;
		size_t count;
	} addresses;
	uint64_t *copy;
	size_t copy_capacity;

	size_t kernel_depth;
	/*
	 * Whether a part's callers are return addresses, which point past their call. The first
	 * address of a part never is one.
	 */
	bool kernel_has_return_addresses;
	bool user_has_return_addresses;
	/*
	 * Whether the user part is at most the sampled address, so that unwinding has more to give.
	 */
	bool lacks_user_callers;
	/* Whether the chain does not start at the sampled address. See skid.h. */
	bool has_skid;
};

void chain_deinit(struct chain *chain);

/* Never leaves the chain empty. */
void chain_read(struct chain *chain, const struct raw_sample *sample,
		const struct recording_facts *facts);
/* After chain_read: the addresses, to be changed in place, with room for this many more. */
uint64_t *chain_edit(struct chain *chain, size_t more);

/*
 * The common chain needs no copy: one marker, the sampled address, and callers in user space. The
 * caller must turn to chain_read if it finds an address with the top bit set, which may be a
 * marker.
 */
static inline bool chain_borrow(struct chain *chain, const struct raw_sample *sample,
				const struct recording_facts *facts)
{
	const uint64_t *words = (const void *)sample->chain.bytes;
	size_t count = sample->chain.count;

	if (count < 2 || sample->swap || (uintptr_t)sample->chain.bytes % sizeof(*words) ||
	    sample->deferred_chain.count | sample->call_branches.count | sample->registers.count ||
	    words[0] != (uint64_t)PERF_CONTEXT_USER || words[1] != sample->ip)
		return false;
	chain->addresses.items = words + 1;
	chain->addresses.count = count - 1;
	chain->kernel_depth = 0;
	chain->user_has_return_addresses = !facts->by_simpleperf;
	chain->lacks_user_callers = count == 2;
	chain->has_skid = false;
	return true;
}

/*
 * A chain of the sampled address alone. False where only the whole chain tells what the leaf is:
 * for a wait, and after skid between the kernel and user space, where mode and address disagree.
 */
static inline bool chain_borrow_leaf(struct chain *chain, const struct raw_sample *sample)
{
	bool in_kernel = sample->cpu_mode == PERF_RECORD_MISC_KERNEL && (int64_t)sample->ip < 0;

	if (sample->event->is_wait || !(in_kernel || raw_sample_is_in_user_code(sample)))
		return false;
	chain->addresses.items = &sample->ip;
	chain->addresses.count = 1;
	chain->kernel_depth = in_kernel;
	chain->has_skid = false;
	return true;
}
