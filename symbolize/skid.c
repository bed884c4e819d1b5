#include "symbolize/skid.h"

/* More calls than this hardly fit between a sample and its interrupt. */
enum { CALLS_MAX = 4 };

size_t skid_frames_to_drop(const struct frame_table *table, uint32_t exact, const uint32_t *frames,
			   size_t depth)
{
	const struct frame_key *sampled = &frame_table_get(table, exact)->key;
	bool in_kernel = sampled->flags & FRAME_KERNEL;
	size_t start = 0;

	while (!in_kernel && start < depth &&
	       frame_table_get(table, frames[start])->key.flags & FRAME_KERNEL)
		start++;

	/* Code without a name is known only by its binary, which proves no call. */
	size_t functions_left = sampled->raw ? CALLS_MAX + 1 : 1;
	for (size_t i = start; i < depth && functions_left; i++) {
		const struct frame_key *key = &frame_table_get(table, frames[i])->key;

		if (key->flags & FRAME_INLINED)
			continue;
		if (key->raw == sampled->raw && key->binary == sampled->binary &&
		    (key->flags & FRAME_KERNEL) == (sampled->flags & FRAME_KERNEL))
			return i + 1;
		functions_left--;
	}
	/* It has returned, so the chain is taken for its callers, as perf report does for totals.
	 */
	return start;
}
