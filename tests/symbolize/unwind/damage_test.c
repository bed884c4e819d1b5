/* Damaged binaries and stacks: every walk ends, and gives the same whatever came before it. */
#include <string.h>

#include "base/hash.h"
#include "tests/symbolize/unwind/captures.h"

enum { ROUNDS = 60, CAPTURES_PER_ROUND = 8, DAMAGED_BYTES = 12 };

static const char *const folders[] = { "x86_64-gcc",  "i386-gcc",  "arm64-pac",	       "x86_64-fp",
				       "thumb-exidx", "arm-exidx", "thumb-debug-frame" };

static uint64_t next_random(uint64_t *seed)
{
	return hash_u64(++*seed);
}

/* Every other byte falls into the unwind data, and the rest anywhere. */
static struct buffer damaged_program(const struct captures *captures, uint64_t *seed)
{
	static const char *const names[] = { ".debug_frame", ".ARM.exidx", ".eh_frame", ".text" };
	struct buffer bytes = scratch_read(captures_program_path(captures));
	const struct elf_section *section = NULL;
	size_t size;

	for (size_t i = 0; i < COUNT_OF(names) && !section; i++)
		section = elf_file_section(captures->program, names[i]);
	size_t section_at = (size_t)(section->bytes - elf_file_bytes(captures->program, &size));
	for (int i = 0; i < DAMAGED_BYTES; i++) {
		uint64_t random = next_random(seed);
		bytes.data[i % 2 ? random % size : section_at + random % section->size] =
			(char)(random >> 56);
	}
	return bytes;
}

static struct process *start_with(const struct captures *captures, const struct buffer *program)
{
	struct process *process = process_create(captures->arch);
	struct error err;

	process_map_files(process, captures->bias,
			  elf_file_from_memory("damaged", program->data, program->size, &err),
			  NULL);
	return process;
}

/* Words of the stack are moved about, which keeps them plausible. */
static uint64_t digest_of_walk(const struct captures *captures, struct process *process,
			       uint64_t seed)
{
	captures_restore(captures, next_random(&seed) % captures->lines.count, process);
	size_t words = process->state.stack_size / 8;
	for (int i = 0; i < 4; i++)
		memmove(process->stack + next_random(&seed) % words * 8,
			process->stack + hash_u64(~seed) % words * 8, 8);

	struct unwound_stack stack = process_walk(process);
	assert_in_range(stack.depth, 1, 2 * words);
	return hash_bytes(stack.frames, stack.depth * sizeof(*stack.frames)) + stack.truncation;
}

static void check_round(const struct captures *captures, uint64_t seed)
{
	AUTO_BUFFER struct buffer program = damaged_program(captures, &seed);
	AUTO_PROCESS struct process *forward = start_with(captures, &program);
	AUTO_PROCESS struct process *backward = start_with(captures, &program);
	uint64_t digests[CAPTURES_PER_ROUND];

	for (size_t i = 0; i < CAPTURES_PER_ROUND; i++)
		digests[i] = digest_of_walk(captures, forward, seed + 16 * i);
	for (size_t i = CAPTURES_PER_ROUND; i-- > 0;)
		assert_int_equal(digest_of_walk(captures, backward, seed + 16 * i), digests[i]);
}

static void damage_is_survived_in_any_order(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		AUTO_CAPTURES struct captures captures = captures_read(folders[i]);
		for (uint64_t round = 0; round < ROUNDS; round++)
			check_round(&captures, round << 16);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(damage_is_survived_in_any_order),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
