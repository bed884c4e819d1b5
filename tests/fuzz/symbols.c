/* The files that names and unwind rules come from. */
#include <linux/perf_event.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/code/listing.h"
#include "symbolize/dwarf/debug_info.h"
#include "symbolize/kernel/kallsyms.h"
#include "symbolize/kernel/kernel.h"
#include "symbolize/kernel/module.h"
#include "symbolize/runtime/jitdump_code.h"
#include "symbolize/runtime/runtime.h"
#include "symbolize/unwind/unwind.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/target.h"

enum { PROBES = 200, STACK_SIZE = 512, STACK_BASE = 0x7f000000, REGISTERS = 33 };

/* Reads every name too, which a sanitizer checks. Accepts NULL. */
static void check_table(const struct symtab *table)
{
	size_t count = 0;
	const struct symbol *symbols = table ? symtab_symbols(table, &count) : NULL;

	for (size_t i = 0; i < count; i++) {
		REQUIRE(symbols[i].size && strlen(symbols[i].name) < SIZE_MAX);
		REQUIRE(!i || symbols[i].start - symbols[i - 1].start >= symbols[i - 1].size);
		REQUIRE(symtab_find(table, symbols[i].start) == &symbols[i]);
	}
}

static void check_and_destroy(struct symtab *table)
{
	check_table(table);
	symtab_destroy(table);
}

static void run_dex(const struct fuzz_input *input)
{
	const uint64_t offsets[] = { 0, 0x200 };
	struct error err;

	for (size_t count = 1; count <= COUNT_OF(offsets); count++)
		check_and_destroy(dex_parse(input->bytes, input->size, offsets, count, &err));
}

static void read_generated_cfi(const struct jit_unwind_data *data)
{
	struct unwind_table *table = unwind_table_create_generated(
		&(struct generated_cfi){ .machine = ARCH_X86_64,
					 .swap = data->swap,
					 .eh_frame = data->eh_frame,
					 .eh_frame_size = data->size,
					 .code_size = data->code_size });

	unwind_table_covers(table, GENERATED_CODE_VADDR);
	unwind_table_destroy(table);
}

static void list_jit_code(const struct fuzz_input *input, struct jit_code found)
{
	struct function_code code = { .start = found.start, .has_bounds = true };
	struct lister lister = { 0 };
	struct arena texts = { 0 };
	listing instructions = { 0 };
	struct error err;

	if (jit_function_parse(&code.jit, input->bytes, input->size, found.record, &err)) {
		code.end = saturating_add(code.start, code.jit.size);
		code.bytes = cursor_over(code.jit.bytes, code.jit.size, false);
		code.arch = code.jit.arch;
		lister_list(&lister, &code, &(struct map){ 0 }, &texts, &instructions, &err);
	}
	array_for_each (instruction, &instructions) {
		const struct jit_line *line =
			jit_function_line(&code.jit, instruction->address - code.start);

		REQUIRE(instruction->size && instruction->size <= code.end - instruction->address);
		printf("%s %s\n", instruction->text, line && line->file ? line->file : "?");
	}
	array_free(&instructions);
	arena_deinit(&texts);
	lister_deinit(&lister);
	function_code_deinit(&code);
}

static void run_jitdump(const struct fuzz_input *input)
{
	enum { TIME_BEFORE = 3 * sizeof(uint64_t) };
	struct error err;
	struct jitdump *dump = jitdump_parse(input->bytes, input->size, &err);

	if (!dump)
		return;
	/* Its addresses are somewhere in the file, each three words after its record's time. */
	for (size_t at = TIME_BEFORE; at + sizeof(uint64_t) <= input->size; at++) {
		uint64_t time =
			MIN(load_u64(input->bytes + at - TIME_BEFORE, false), UINT64_MAX - 1);
		struct jit_code code = jitdump_find(dump, load_u64(input->bytes + at, false), time);

		REQUIRE(code.from <= time && time < code.until);
		REQUIRE(!code.name || strlen(code.name) <= RUNTIME_MAX_NAME);
		if (code.unwind_data)
			read_generated_cfi(code.unwind_data);
		if (code.name && code.start == load_u64(input->bytes + at, false))
			list_jit_code(input, code);
	}
	jitdump_destroy(dump);
}

static void run_jit_map(const struct fuzz_input *input)
{
	size_t bad_lines;

	check_and_destroy(perf_map_parse(input->bytes, input->size, &bad_lines));
}

static void run_proguard(const struct fuzz_input *input)
{
	struct error err;
	struct proguard *proguard = proguard_parse(input->bytes, input->size, &err);
	AUTO_FREE char *start = mem_strndup((const char *)input->bytes, MIN(input->size, 30u));

	if (proguard) {
		free(proguard_restore(proguard, "a.b.a"));
		free(proguard_restore(proguard, "void a.b.b(int)"));
		free(proguard_restore(proguard, start));
	}
	proguard_destroy(proguard);
}

static void run_kallsyms(const struct fuzz_input *input)
{
	AUTO_BUFFER struct buffer text = { 0 };
	struct kallsyms table = { 0 };
	struct error err;
	const char *owner;
	size_t count;

	if (kallsyms_parse(&table, (const char *)input->bytes, input->size, "_text", &err)) {
		const struct symbol *symbols = symtab_symbols(table.symbols, &count);

		check_table(table.symbols);
		for (size_t i = 0; i < count; i++)
			kallsyms_find(&table, symbols[i].start, i % 2 ? "[nf_nat]" : NULL, &owner);
		kallsyms_write(&table, KALLSYMS_KERNEL, 0x1000, &text);
		kallsyms_write(&table, KALLSYMS_MODULES, 0, &text);
	}
	kallsyms_deinit(&table);
}

/* Spread over .text. */
static uint64_t code_address(const struct elf_file *file, uint64_t number)
{
	const struct elf_section *text = elf_file_section(file, ".text");

	return text && text->size ? text->elf_vaddr + hash_u64(number) % text->size : number;
}

static void look_up_lines(const struct elf_file *file)
{
	struct finder_options options = { 0 };
	struct finder *finder = finder_create(&options);
	struct error err;
	struct debug_info *info = debug_info_create(file, finder, &err);
	source_frames frames = { 0 };

	for (uint64_t i = 0; info && i < PROBES; i++) {
		debug_info_lookup(info, code_address(file, i), &frames);
		array_for_each (frame, &frames)
			printf("%s %s %d\n", frame->function ?: "?", frame->file ?: "?",
			       debug_info_checksum(info, code_address(file, i), frame->file)
				       .is_known);
	}
	array_free(&frames);
	debug_info_destroy(info);
	finder_destroy(finder);
}

/* What is not plain ELF may be a compressed module, or an archive. */
static struct elf_file *open_elf(const struct fuzz_input *input)
{
	struct error err;

	if (input->size < 2 || input->bytes[0] == ELFMAG0)
		return elf_file_from_memory("input", input->bytes, input->size, &err);

	AUTO_FREE char *path = mem_printf("%s%s", sandbox_input(input->bytes, input->size),
					  input->bytes[0] == 'P' ? "!/lib/libtoy.so" : "");
	return elf_file_open(path, &err);
}

static void run_elf(const struct fuzz_input *input)
{
	struct elf_file *file = open_elf(input);
	struct binary_files files = { file, file, file };
	struct error err;
	uint64_t elf_vaddr;

	if (!file)
		return;
	binary_files_offset_to_vaddr(&files, input->size / 2, &elf_vaddr);
	check_and_destroy(binary_files_read_symbols(&files, &err));
	check_and_destroy(kernel_module_read_symbols(file, &err));
	look_up_lines(file);
	binary_files_deinit(&files);
}

/* The input is the .dwp file of the program binary_cache/split. */
static void run_package(const struct fuzz_input *input)
{
	AUTO_FREE char *program = sandbox_path("split");
	AUTO_FREE char *package = sandbox_path("split.dwp");
	const char *path = sandbox_input(input->bytes, input->size);
	struct error err;
	size_t size;

	REQUIRE(access(package, F_OK) == 0 || link(path, package) == 0);
	AUTO_FREE char *source = sandbox_path("binary_cache/split");
	struct elf_file *stored = elf_file_open(source, &err);
	REQUIRE(stored);

	const uint8_t *bytes = elf_file_bytes(stored, &size);
	struct elf_file *file = elf_file_from_memory(program, bytes, size, &err);
	look_up_lines(file);
	elf_file_close(file);
	elf_file_close(stored);
}

static const struct code_range *locate_in_range(void *range, uint64_t runtime_addr)
{
	(void)runtime_addr;
	return range;
}

/* A return address or a place in the stack, as `random` has it. */
static uint64_t plausible_word(const struct elf_file *file, uint64_t random)
{
	return random & 1 ? code_address(file, random) :
			    STACK_BASE + (random >> 1) % (STACK_SIZE / 8) * 8;
}

/* Registers go by perf's numbers. */
static const struct machine {
	enum arch kernel;
	size_t word_size, stack_pointer, instruction_pointer;
} machines[] = {
	[ARCH_I386] = { ARCH_X86_64, 4, 7, 8 },
	[ARCH_X86_64] = { ARCH_X86_64, 8, 7, 8 },
	[ARCH_ARM] = { ARCH_ARM, 4, 13, 15 },
	[ARCH_ARM64] = { ARCH_ARM64, 8, 31, 32 },
};

static void walk(const struct elf_file *file, const struct machine *machine, uint64_t seed)
{
	struct code_range range = { CODE_IN_TABLE, 0, UINT64_MAX, 0,
				    unwind_table_create(file, file) };
	struct unwinder *unwinder = unwinder_create();
	struct stitcher *stitcher = stitcher_create();
	uint64_t registers[REGISTERS];
	uint8_t stack[STACK_SIZE];
	struct user_state state = {
		machine->kernel,
		machine->word_size == 8 ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_32,
		(UINT64_C(2) << MAX(machine->instruction_pointer, 23u)) - 1,
		(const uint8_t *)registers,
		stack,
		STACK_SIZE,
		STACK_SIZE,
	};

	for (size_t at = 0; at < STACK_SIZE; at += machine->word_size) {
		uint64_t word = plausible_word(file, hash_u64(++seed));
		memcpy(stack + at, &word, machine->word_size);
	}
	for (size_t i = 0; i < REGISTERS; i++)
		registers[i] = plausible_word(file, hash_u64(++seed));
	registers[machine->stack_pointer] = STACK_BASE;

	for (uint64_t i = 0; i < PROBES / 4; i++) {
		uint64_t leaf = code_address(file, i), caller;

		registers[machine->instruction_pointer] = leaf;
		struct unwound_stack unwound =
			unwinder_walk(unwinder, &state, locate_in_range, &range);
		REQUIRE(unwound.depth >= 1 && unwound.depth <= STACK_SIZE);
		stitcher_complete(stitcher, 1, &unwound);
		unwinder_caller_in_link_register(unwinder, &state, leaf, locate_in_range, &range,
						 &caller);
	}
	stitcher_destroy(stitcher);
	unwinder_destroy(unwinder);
	unwind_table_destroy(range.table);
}

/* The input is a binary. Its last bytes choose the stack; the recording target varies real ones. */
static void run_unwinder(const struct fuzz_input *input)
{
	struct error err;
	struct elf_file *file = elf_file_from_memory("input", input->bytes, input->size, &err);

	if (!file)
		return;

	size_t arch = elf_file_arch(file);
	if (arch < COUNT_OF(machines) && machines[arch].word_size)
		walk(file, &machines[arch], load_u64(input->bytes + input->size - 8, false));
	elf_file_close(file);
}

const struct fuzz_target symbol_targets[] = {
	{ "dex", run_dex },	      { "jitdump", run_jitdump },   { "jitmap", run_jit_map },
	{ "proguard", run_proguard }, { "kallsyms", run_kallsyms }, { "elf", run_elf },
	{ "package", run_package },   { "unwinder", run_unwinder }, { 0 },
};
