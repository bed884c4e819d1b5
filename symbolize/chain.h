/* The addresses of a sample's stack, out of the several forms in which recorders give them. */
#pragma once

#include "base/array.h"
#include "ingest/header.h"
#include "ingest/raw_sample.h"

/* Leaf first: the kernel's, then the user's. Reused from sample to sample; zeroed is empty. */
struct chain {
	/* In the sample's record where they stand there in a row, and else in `copy`. */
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
/* A chain of the sampled address alone. False where only the whole chain tells what the leaf is. */
bool chain_read_leaf(struct chain *chain, const struct raw_sample *sample);

/* The addresses, to be changed in place, with room for this many more. */
uint64_t *chain_edit(struct chain *chain, size_t more);
