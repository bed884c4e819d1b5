/* Walks from every instruction of a known call path, as real compilers lay it out. */
#include "tests/symbolize/unwind/captures.h"

#include <pthread.h>
#include <string.h>

#include "base/str.h"

/* What lies above handler's three callees. */
#define CALLERS                                                                        \
	"handler restorer faulting clobbering dynamic realigned variadic outer begin " \
	"_start "

static char *names_of(const struct captures *captures, struct unwound_stack stack)
{
	AUTO_BUFFER struct buffer name = { 0 };
	struct buffer names = { 0 };

	for (size_t i = 0; i < stack.depth; i++)
		buffer_printf(&names, "%s ",
			      captures_name_at(captures, stack.frames[i].runtime_addr, &name));
	return buffer_release(&names);
}

/* The true stack that begins with the first of the names. */
static char *true_names(const char *names)
{
	AUTO_FREE char *leaf = mem_strndup(names, strcspn(names, " ") + 1);
	const char *on_path = strstr(CALLERS, leaf);

	return on_path ? mem_strdup(on_path) : mem_printf("%s" CALLERS, leaf);
}

static bool is_whole(const struct captures *captures, struct unwound_stack stack)
{
	AUTO_FREE char *names = names_of(captures, stack);
	AUTO_FREE char *wanted = true_names(names);

	return str_equal(names, wanted) && stack.truncation == TRUNCATION_NONE;
}

/* A stack may be cut, but what there is of it must be true. */
static void assert_true_so_far(const struct captures *captures, struct unwound_stack stack)
{
	AUTO_FREE char *names = names_of(captures, stack);
	AUTO_FREE char *wanted = true_names(names);

	if (stack.truncation != TRUNCATION_NONE)
		wanted[strnlen(wanted, strlen(names))] = '\0';
	assert_string_equal(names, wanted);
}

static size_t count_cut(const struct captures *captures, struct process *process)
{
	size_t cut = 0;

	for (size_t i = 0; i < captures->lines.count; i++) {
		captures_restore(captures, i, process);
		struct unwound_stack stack = process_walk(process);
		assert_true_so_far(captures, stack);
		cut += stack.truncation != TRUNCATION_NONE;
	}
	return cut;
}

static void restore_in(const struct captures *captures, const char *function,
		       struct process *process)
{
	AUTO_BUFFER struct buffer name = { 0 };

	for (size_t i = 0; i < captures->lines.count; i++) {
		captures_restore(captures, i, process);
		uint64_t pc = process_walk(process).frames[0].runtime_addr;
		if (str_equal(captures_name_at(captures, pc, &name), function))
			return;
	}
	fail_msg("%s has no capture in %s", captures->folder, function);
}

static const struct variant {
	const char *folder;
	size_t cut;
} variants[] = {
	{ "x86_64-gcc" },
	{ "x86_64-clang" },
	{ "i386-gcc" },
	{ "i386-clang" },
	{ "arm64" },
	{ "arm64-pac" },
	{ "arm-exidx" },
	{ "thumb-exidx" },
	{ "thumb-exidx-clang" },
	/* GCC frees outer's frame with two additions, and its CFI is wrong between them. */
	{ "arm-debug-frame", 1 },
	{ "thumb-debug-frame" },
};

static void every_instruction_has_its_whole_stack(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT_OF(variants); i++) {
		AUTO_CAPTURES struct captures captures = captures_read(variants[i].folder);
		AUTO_PROCESS struct process *process = captures_start(&captures);

		print_message("# %s\n", captures.folder);
		assert_int_equal(count_cut(&captures, process), variants[i].cut);
		restore_in(&captures, "plt", process);
		restore_in(&captures, "restorer", process);
	}
}

static void every_shorter_copy_gives_a_true_part_and_says_why(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT_OF(variants); i++) {
		AUTO_CAPTURES struct captures captures = captures_read(variants[i].folder);
		AUTO_PROCESS struct process *process = captures_start(&captures);

		restore_in(&captures, "leaf", process);
		for (size_t size = process->state.stack_size; size >= 4; size -= 4) {
			process->state.stack_size = process->state.stack_capacity = size - 4;
			struct unwound_stack stack = process_walk(process);
			assert_true_so_far(&captures, stack);
			if (stack.truncation != TRUNCATION_NONE)
				assert_int_equal(stack.truncation, TRUNCATION_COPY_TOO_SMALL);
		}
	}
}

/* Whether the names are among the others, in their order. */
static bool is_subsequence(char *names, const char *others)
{
	char *rest;

	for (char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
		others = strstr(others, name);
		if (!others)
			return false;
		others += strlen(name);
	}
	return true;
}

/* Where the code cannot be followed, they may miss the caller of a function without a frame. */
static void frame_pointers_skip_frames_but_invent_none(void **state)
{
	static const char *const folders[] = { "x86_64-fp", "arm64-fp" };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		AUTO_CAPTURES struct captures captures = captures_read(folders[i]);
		AUTO_PROCESS struct process *process = captures_start(&captures);
		size_t whole = 0;

		for (size_t j = 0; j < captures.lines.count; j++) {
			captures_restore(&captures, j, process);
			struct unwound_stack stack = process_walk(process);
			AUTO_FREE char *names = names_of(&captures, stack);
			AUTO_FREE char *wanted = true_names(names);
			whole += is_whole(&captures, stack);
			assert_true(is_subsequence(names, wanted));
		}
		assert_true(whole > captures.lines.count / 2);
	}
}

static void a_32_bit_process_unwinds_under_a_64_bit_kernel(void **state)
{
	AUTO_CAPTURES struct captures arm = captures_read("thumb-exidx");
	AUTO_CAPTURES struct captures x86 = captures_read("i386-gcc");
	AUTO_PROCESS struct process *under_arm64 = captures_start(&arm);
	AUTO_PROCESS struct process *under_x86_64 = captures_start(&x86);

	(void)state;
	restore_in(&arm, "leaf", under_arm64);
	under_arm64->state.machine = ARCH_ARM64;
	under_arm64->state.register_mask = 0x1ffffffff;
	under_arm64->registers[PERF_ARM64_PC] = under_arm64->registers[PERF_ARM_PC];
	under_arm64->registers[PERF_ARM_PC] = 0;
	assert_true(is_whole(&arm, process_walk(under_arm64)));

	restore_in(&x86, "leaf", under_x86_64);
	under_x86_64->state.machine = ARCH_X86_64;
	under_x86_64->state.register_mask = 0xff0fff;
	under_x86_64->registers[PERF_X86_SP] |= UINT64_C(0xffffffff) << 32;
	assert_true(is_whole(&x86, process_walk(under_x86_64)));
}

static void a_recorded_signature_mask_is_used(void **state)
{
	AUTO_CAPTURES struct captures captures = captures_read("arm64-pac");
	AUTO_PROCESS struct process *process = captures_start(&captures);

	(void)state;
	process->state.pac_mask = UINT64_C(0x007f) << 48;
	assert_int_equal(count_cut(&captures, process), 0);
	process->state.pac_mask = UINT64_C(0x0040) << 48;
	assert_true(count_cut(&captures, process) > captures.lines.count / 2);
}

static void the_link_register_is_offered_only_while_it_holds_the_caller(void **state)
{
	AUTO_CAPTURES struct captures captures = captures_read("arm64-pac");
	AUTO_PROCESS struct process *process = captures_start(&captures);
	size_t offered = 0;
	uint64_t caller;

	(void)state;
	for (size_t i = 0; i < captures.lines.count; i++) {
		captures_restore(&captures, i, process);
		if (!process_caller_in_link_register(process, &caller))
			continue;
		struct unwound_stack stack = process_walk(process);
		assert_in_range(caller - stack.frames[1].runtime_addr, 0,
				1); /* 0 under the trampoline */
		offered++;
	}
	assert_in_range(offered, 20, captures.lines.count / 2);

	restore_in(&captures, "leaf", process);
	assert_true(process_caller_in_link_register(process, &caller));
	process->state.register_mask &= ~(UINT64_C(1) << PERF_ARM64_LR);
	assert_false(process_caller_in_link_register(process, &caller));
}

static struct elf_file *open_without_section_headers(const struct captures *captures)
{
	AUTO_BUFFER struct buffer bytes = scratch_read(captures_program_path(captures));
	bool is_64_bit = bytes.data[EI_CLASS] == ELFCLASS64;
	struct error err;

	memset(bytes.data +
		       (is_64_bit ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff)),
	       0, 4);
	memset(bytes.data +
		       (is_64_bit ? offsetof(Elf64_Ehdr, e_shnum) : offsetof(Elf32_Ehdr, e_shnum)),
	       0, 4);
	return elf_file_from_memory("bare", bytes.data, bytes.size, &err);
}

static void section_headers_are_not_needed(void **state)
{
	static const char *const folders[] = { "x86_64-gcc", "i386-gcc", "arm-exidx" };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		AUTO_CAPTURES struct captures captures = captures_read(folders[i]);
		AUTO_PROCESS struct process *process = process_create(captures.arch);

		process_map_files(process, captures.bias, open_without_section_headers(&captures),
				  NULL);
		restore_in(&captures, "leaf", process);
		assert_true(is_whole(&captures, process_walk(process)));
	}
}

static void compressed_cfi_is_read_from_the_debug_file(void **state)
{
	AUTO_CAPTURES struct captures captures = captures_read("arm-debug-frame");
	AUTO_PROCESS struct process *process = process_create(captures.arch);
	struct error err;

	(void)state;
	assert_true(elf_file_section(captures.program, ".debug_frame")->flags & SHF_COMPRESSED);
	process_map_files(process, captures.bias, open_without_section_headers(&captures),
			  elf_file_open(captures_program_path(&captures), &err));
	restore_in(&captures, "leaf", process);
	assert_true(is_whole(&captures, process_walk(process)));
}

struct worker {
	const struct captures *captures;
	struct process *process;
	size_t first;
	size_t whole;
};

static void *walk_all(void *argument)
{
	struct worker *worker = argument;
	size_t count = worker->captures->lines.count;

	for (size_t i = 0; i < count; i++) {
		captures_restore(worker->captures, (worker->first + count - i) % count,
				 worker->process);
		worker->whole += is_whole(worker->captures, process_walk(worker->process));
	}
	return NULL;
}

static void threads_share_a_table_in_any_order(void **state)
{
	AUTO_CAPTURES struct captures captures = captures_read("x86_64-gcc");
	AUTO_PROCESS struct process *owner = captures_start(&captures);
	struct worker workers[4];
	pthread_t threads[COUNT_OF(workers)];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(workers); i++) {
		workers[i] = (struct worker){ &captures, process_create(captures.arch), 30 * i };
		array_push(&workers[i].process->ranges, owner->ranges.items[0]);
		assert_int_equal(pthread_create(&threads[i], NULL, walk_all, &workers[i]), 0);
	}
	for (size_t i = 0; i < COUNT_OF(workers); i++) {
		pthread_join(threads[i], NULL);
		workers[i].process->ranges.count = 0;
		process_destroy_at(&workers[i].process);
	}
	for (size_t i = 0; i < COUNT_OF(workers); i++)
		assert_int_equal(workers[i].whole, captures.lines.count);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(every_instruction_has_its_whole_stack),
		scratch_test(every_shorter_copy_gives_a_true_part_and_says_why),
		scratch_test(frame_pointers_skip_frames_but_invent_none),
		scratch_test(a_32_bit_process_unwinds_under_a_64_bit_kernel),
		scratch_test(a_recorded_signature_mask_is_used),
		scratch_test(the_link_register_is_offered_only_while_it_holds_the_caller),
		scratch_test(section_headers_are_not_needed),
		scratch_test(compressed_cfi_is_read_from_the_debug_file),
		scratch_test(threads_share_a_table_in_any_order),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
