/* libFuzzer's entry. One program serves all targets: call it through a link named TARGET_fuzzer. */
#include "base/memory.h"
#include "base/str.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
fuzz_mutator LLVMFuzzerMutate;

static const struct fuzz_target *target;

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

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
	return target->mutate ? target->mutate(bytes, size, room, seed, LLVMFuzzerMutate) :
				LLVMFuzzerMutate(bytes, size, room);
}
