/* libFuzzer's entry. One program serves all targets: call it through a link named TARGET_fuzzer. */
#include <endian.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/str.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
fuzz_mutator LLVMFuzzerMutate;

enum { EDGE_ODDS = 6 };

static const struct fuzz_target *target;
static uint64_t edges_written;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *program = path_basename(**argv);
	AUTO_FREE char *name = mem_strndup(program, strcspn(program, "_"));

	(void)argc;
	target = fuzz_start(name);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	/* By size, so that an input is a plain file and most mutations stay with their variant. */
	size_t variant = target->variants ? size % target->variants : 0;

	target->run(&(struct fuzz_input){ bytes, size, variant });
	return 0;
}

/* Sums and bounds fail at the edges of a type, which libFuzzer seldom puts into a whole field. */
static size_t write_edge(uint8_t *bytes, size_t size, size_t room)
{
	static const uint64_t edges[] = {
		0, 1 << 16, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX
	};
	uint64_t random = hash_u64(++edges_written ^ hash_bytes(bytes, size));
	uint64_t value = htole64(edges[random % COUNT_OF(edges)] + hash_u64(random) % 3 - 1);
	size_t width = hash_u64(random + 1) % 2 ? sizeof(uint32_t) : sizeof(uint64_t);

	if (size < width)
		return LLVMFuzzerMutate(bytes, size, room);
	memcpy(bytes + hash_u64(random + 2) % (size / width) * width, &value, width);
	return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
	fuzz_mutator *plain = hash_u64(~seed) % EDGE_ODDS ? LLVMFuzzerMutate : write_edge;

	return target->mutate ? target->mutate(bytes, size, room, seed, plain) :
				plain(bytes, size, room);
}
