/* Runs instructions without their data: each value is known by how it derives from the sample's. */
#pragma once

#include "symbolize/unwind/effect.h"
#include "symbolize/unwind/rule.h"

enum { MAX_LOADS = 2, MAX_STORES = 40 };

/*
 * A register of the sampled frame plus offsets[0]. With each load, the word at that address plus
 * the next offset. Has no padding, so that values compare as bytes.
 */
struct symbolic_value {
	uint16_t base; /* ZERO_REGISTER for a constant, and NO_REGISTER if nothing is known */
	uint16_t loads;
	int32_t offsets[MAX_LOADS + 1];
};

struct symbolic_state {
	const struct abi *abi;
	struct symbolic_value registers[ZERO_REGISTER + 1];
	bool has_restored; /* its caller's registers: it has begun an epilogue, or seems to have */
	size_t store_count;
	struct {
		struct symbolic_value address;
		struct symbolic_value value;
	} stores[MAX_STORES];
};

void symbolic_init(struct symbolic_state *state, const struct abi *abi);
void symbolic_apply(struct symbolic_state *state, const struct effect *effect);
/* Forgets the registers that a callee may change. */
void symbolic_cross_call(struct symbolic_state *state);

/* Whether they differ only by a constant, and by which: a - b. */
bool symbolic_distance(struct symbolic_value a, struct symbolic_value b, int64_t *distance);

/* The sampled frame's rule, if this state is at its return. `link` is as in struct effect. */
bool symbolic_make_rule(const struct symbolic_state *state, unsigned link,
			struct unwind_rule *rule);
