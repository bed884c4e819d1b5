/* A way to feed bytes to one parser. fuzzer.c drives it with libFuzzer, and replay.c with files. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct fuzz_input {
	const uint8_t *bytes;
	size_t size;
	size_t variant;
};

/* Changes bytes in place, within `room`, and returns their new size. */
typedef size_t fuzz_mutator(uint8_t *bytes, size_t size, size_t room);

struct fuzz_target {
	const char *name;
	void (*run)(const struct fuzz_input *input);
	/*
	 * Ways to use an input, such as reports; 0 is one. Fuzzing picks one; a replay tries all.
	 */
	size_t variants;
	/* Optional: applies `plain` behind checksums and compression. */
	size_t (*mutate)(uint8_t *bytes, size_t size, size_t room, unsigned seed,
			 fuzz_mutator *plain);
};

/* Each ends with a zeroed entry. */
extern const struct fuzz_target source_targets[], symbol_targets[], text_targets[];

/* Finds the target and prepares the sandbox. Exits if there is none. */
const struct fuzz_target *fuzz_start(const char *name);

/* For a promise that must hold whatever the input. */
#define REQUIRE(condition) \
	((condition) ? (void)0 : (fprintf(stderr, "does not hold: %s\n", #condition), abort()))
