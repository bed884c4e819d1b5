/*
 * Ten functions with known shares of the time, for bench/gate.
 *
 *	gate_workload ROUNDS [PERCENT]	makes part_5, which has a share of 10%, that much slower
 */
#include <stdint.h>
#include <stdlib.h>

enum { STEPS_PER_PERCENT = 4000 };

/* Each step needs the one before, so the time is in proportion to their number. */
static inline __attribute__((always_inline)) uint64_t spin(uint64_t state, long steps)
{
	for (long i = 0; i < steps; i++)
		state = state * 6364136223846793005U + (state >> 29);
	return state;
}

/* The number keeps the compiler from merging them. */
#define PART(number)                                                                        \
	static __attribute__((noinline)) uint64_t part_##number(uint64_t state, long steps) \
	{                                                                                   \
		return spin(state + (number), steps);                                       \
	}

PART(0)
PART(1)
PART(2)
PART(3)
PART(4)
PART(5)
PART(6)
PART(7)
PART(8)
PART(9)

int main(int argc, char **argv)
{
	static const struct {
		uint64_t (*run)(uint64_t state, long steps);
		long percent;
	} parts[] = { { part_0, 20 }, { part_1, 16 }, { part_2, 14 }, { part_3, 12 },
		      { part_4, 11 }, { part_5, 10 }, { part_6, 7 },  { part_7, 5 },
		      { part_8, 3 },  { part_9, 2 } };
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	long slowdown = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
	volatile uint64_t state = 1;

	for (long round = 0; round < rounds; round++) {
		for (size_t i = 0; i < sizeof(parts) / sizeof(parts[0]); i++) {
			long steps = parts[i].percent * STEPS_PER_PERCENT;

			if (parts[i].run == part_5)
				steps += steps * slowdown / 100;
			state = parts[i].run(state, steps);
		}
	}
	return 0;
}
