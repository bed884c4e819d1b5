#include "symbolize/chain.h"

enum chain_context { CONTEXT_KERNEL, CONTEXT_USER, CONTEXT_FOREIGN, CONTEXT_COOKIE };

void chain_deinit(struct chain *chain)
{
	free(chain->copy);
}

uint64_t *chain_edit(struct chain *chain, size_t more)
{
	chain->copy = array_grown(chain->copy, &chain->copy_capacity, chain->addresses.count + more,
				  sizeof(*chain->copy));
	chain->addresses.items = chain->copy;
	return chain->copy;
}

static enum chain_context context_of_mode(uint8_t cpu_mode)
{
	switch (cpu_mode) {
	case PERF_RECORD_MISC_KERNEL:
		return CONTEXT_KERNEL;
	case PERF_RECORD_MISC_USER:
	case PERF_RECORD_MISC_CPUMODE_UNKNOWN:
		return CONTEXT_USER;
	default:
		return CONTEXT_FOREIGN;
	}
}

static enum chain_context context_of_marker(uint64_t marker)
{
	if (marker == (uint64_t)PERF_CONTEXT_USER)
		return CONTEXT_USER;
	if (marker == (uint64_t)PERF_CONTEXT_KERNEL)
		return CONTEXT_KERNEL;
	return marker == CONTEXT_USER_DEFERRED ? CONTEXT_COOKIE : CONTEXT_FOREIGN;
}

static bool is_marker(uint64_t word)
{
	return word >= (uint64_t)PERF_CONTEXT_MAX;
}

/* Copies words up to the first marker, and returns how many. */
static inline size_t copy_addresses(uint64_t *restrict addresses, struct words words, bool swap)
{
	size_t i = 0;

	for (uint64_t word; i < words.count && !is_marker(word = words_at(words, i, swap)); i++)
		addresses[i] = word;
	return i;
}

/* The caller has reserved the space. The kernel part ends with the last kernel address. */
static void append_words(struct chain *chain, struct words words, bool swap,
			 enum chain_context context)
{
	uint64_t *addresses = chain->copy;
	size_t depth = chain->addresses.count;

	while (words.count) {
		/* With a constant for the byte order, the loop is half as long. */
		size_t count = swap ? copy_addresses(addresses + depth, words, true) :
				      copy_addresses(addresses + depth, words, false);

		/* A guest's or hypervisor's addresses would get the host's names. */
		if (context == CONTEXT_USER || context == CONTEXT_KERNEL)
			depth += count;
		if (context == CONTEXT_KERNEL && count)
			chain->kernel_depth = depth;
		if (count == words.count)
			break;
		context = context_of_marker(words_at(words, count, swap));
		words.bytes += (count + 1) * sizeof(uint64_t);
		words.count -= count + 1;
	}
	chain->addresses.count = depth;
}

static void put_ip_first(struct chain *chain, const struct raw_sample *sample)
{
	uint64_t *addresses = chain->copy;
	enum chain_context context = context_of_mode(sample->cpu_mode);

	memmove(addresses + 1, addresses, chain->addresses.count++ * sizeof(*addresses));
	addresses[0] = context == CONTEXT_FOREIGN ? 0 : sample->ip;
	chain->kernel_depth += context == CONTEXT_KERNEL;
}

/* An LBR call stack replaces the user callers that frame pointers gave. */
static void use_call_branches(struct chain *chain, const struct raw_sample *sample)
{
	enum { WORDS = BRANCH_ENTRY_SIZE / sizeof(uint64_t), FROM = 0, TO = 1 };
	uint64_t *addresses = chain->copy;
	size_t depth = chain->kernel_depth;

	if (chain->addresses.count == depth)
		addresses[depth] = context_of_mode(sample->cpu_mode) == CONTEXT_USER ?
					   sample->ip :
					   words_at(sample->call_branches, TO, sample->swap);
	depth++;
	for (size_t i = 0; i < sample->call_branches.count; i += WORDS)
		addresses[depth++] = words_at(sample->call_branches, i + FROM, sample->swap);
	chain->addresses.count = depth;
	chain->user_has_return_addresses = false;
}

/* A wait that BPF recorded has the address of the code that wrote it. */
static bool has_own_address(const struct raw_sample *sample)
{
	return sample->ip && !sample->event->is_wait &&
	       context_of_mode(sample->cpu_mode) != CONTEXT_FOREIGN;
}

void chain_read(struct chain *chain, const struct raw_sample *sample,
		const struct recording_facts *facts)
{
	chain->addresses.count = chain->kernel_depth = 0;
	/* simpleperf has stepped its addresses back already. */
	chain->kernel_has_return_addresses = chain->user_has_return_addresses =
		!facts->by_simpleperf;
	chain_edit(chain, sample->chain.count + sample->deferred_chain.count +
				  sample->call_branches.count + 2);
	append_words(chain, sample->chain, sample->swap, context_of_mode(sample->cpu_mode));
	if (sample->deferred_chain.count)
		append_words(chain, sample->deferred_chain, sample->swap, CONTEXT_USER);
	if (!chain->addresses.count ||
	    (facts->by_simpleperf && chain->addresses.items[0] != sample->ip))
		put_ip_first(chain, sample);
	if (sample->call_branches.count)
		use_call_branches(chain, sample);
	chain->has_skid = chain->addresses.items[0] != sample->ip && has_own_address(sample);
	chain->lacks_user_callers = chain->addresses.count <= chain->kernel_depth + 1;
}
