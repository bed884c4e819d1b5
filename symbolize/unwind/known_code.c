#include "symbolize/unwind/known_code.h"

#include "base/numbers.h"

/* The longest known, that of glibc's loader for arm64, has 72 bytes. */
enum { MAX_ENTRY_SIZE = 96 };
/* The most bytes between a start routine's call and its exit system call. */
enum { EXIT_WINDOW = 16 };

enum { ARM64_CONTEXT_AT = 312, ARM64_FPSIMD_AT = 592 };
enum { FPSIMD_MAGIC = 0x46508001, FPSIMD_SIZE = 528 };

struct byte_pattern {
	enum arch arch;
	const char *bytes;
	size_t size;
};

#define PATTERN(arch, bytes)                   \
	{                                      \
		arch, bytes, sizeof(bytes) - 1 \
	}

static const struct trampoline {
	struct byte_pattern code;
	int32_t context_at; /* where the interrupted registers are, from the stack pointer */
} trampolines[] = {
	/* Each loads the number of sigreturn or rt_sigreturn and makes the system call. */
	{ PATTERN(ARCH_X86_64, "\x48\xc7\xc0\x0f\0\0\0\x0f\x05"), 40 },
	{ PATTERN(ARCH_I386, "\xb8\xad\0\0\0\xcd\x80"), 176 },
	{ PATTERN(ARCH_I386, "\xb8\x77\0\0\0\xcd\x80"), 16 },
	{ PATTERN(ARCH_I386, "\x58\xb8\x77\0\0\0\xcd\x80"), 20 }, /* before its pop */
	{ PATTERN(ARCH_ARM64, "\x68\x11\x80\xd2\x01\0\0\xd4"), ARM64_CONTEXT_AT },
	{ PATTERN(ARCH_ARM, "\x77\x70\xa0\xe3\0\0\0\xef"), 32 },
	{ PATTERN(ARCH_ARM, "\xad\x70\xa0\xe3\0\0\0\xef"), 160 },
	{ PATTERN(ARCH_ARM, "\x77\x27\0\xdf"), 32 },
	{ PATTERN(ARCH_ARM, "\xad\x27\0\xdf"), 160 },
	{ PATTERN(ARCH_ARM, "\x4f\xf0\x77\x07\0\xdf"), 32 },
	{ PATTERN(ARCH_ARM, "\x4f\xf0\xad\x07\0\xdf"), 160 },
};

/* The system call that ends one thread, as the clone functions of glibc and musl make it. */
static const struct byte_pattern thread_exits[] = {
	PATTERN(ARCH_X86_64, "\xb8\x3c\0\0\0\x0f\x05"),
	PATTERN(ARCH_X86_64, "\x31\xc0\xb0\x3c\x0f\x05"),
	PATTERN(ARCH_I386, "\x31\xc0\x40\xcd\x80"),
	PATTERN(ARCH_ARM64, "\xa8\x0b\x80\xd2\x01\0\0\xd4"),
	PATTERN(ARCH_ARM, "\x01\x70\xa0\xe3\0\0\0\xef"),
	PATTERN(ARCH_ARM, "\x01\x27\0\xdf"),
	PATTERN(ARCH_ARM, "\x4f\xf0\x01\x07\0\xdf"),
};

/* The code that a fiber's first function returns to, which never called it. */
static const struct byte_pattern fiber_exits[] = {
	/* glibc's makecontext restores the stack pointer, and looks for a successor. */
	PATTERN(ARCH_X86_64, "\x48\x89\xdc\x48\x8b\x3c\x24"),
	PATTERN(ARCH_X86_64, "\xf3\x0f\x1e\xfa\x48\x89\xdc\x48\x8b\x3c\x24"),
	PATTERN(ARCH_I386, "\x8d\x24\x9c"),
	/* Boost.Context, which folly, PHP and HHVM also use, passes 0 to _exit. */
	PATTERN(ARCH_X86_64, "\x48\x31\xff\xe8"),
	PATTERN(ARCH_X86_64, "\xf3\x0f\x1e\xfa\x48\x31\xff\xe8"),
	PATTERN(ARCH_I386, "\xe8\0\0\0\0\x5b\x81\xc3"),
};

/* ud2, hlt, brk and udf: what a trampoline has after a call that must not return. */
static const struct byte_pattern traps[] = {
	PATTERN(ARCH_X86_64, "\x0f\x0b"),    PATTERN(ARCH_X86_64, "\xf4"),
	PATTERN(ARCH_I386, "\x0f\x0b"),	     PATTERN(ARCH_I386, "\xf4"),
	PATTERN(ARCH_ARM64, "\0\0\x20\xd4"), PATTERN(ARCH_ARM64, "\x20\0\x20\xd4"),
};

/* musl hands the result of main, or of a thread's function, straight to an exit function. */
static const struct byte_pattern result_exits[] = {
	PATTERN(ARCH_X86_64, "\x89\xc7\xe8"),
	PATTERN(ARCH_X86_64, "\x48\x89\xc7\xe8"),
	PATTERN(ARCH_X86_64, "\x48\x63\xf8\xe8"),
};

static const struct frameless_point {
	struct byte_pattern code;
	int32_t frame_size;
} frameless_points[] = {
	/* ret, then "push fp; mov sp, fp" from each of its instructions and from an endbr. */
	{ PATTERN(ARCH_X86_64, "\xc3"), 8 },
	{ PATTERN(ARCH_X86_64, "\xf3\x0f\x1e\xfa\x55\x48\x89\xe5"), 8 },
	{ PATTERN(ARCH_X86_64, "\x55\x48\x89\xe5"), 8 },
	{ PATTERN(ARCH_X86_64, "\x48\x89\xe5"), 16 },
	{ PATTERN(ARCH_I386, "\xc3"), 4 },
	{ PATTERN(ARCH_I386, "\x55\x89\xe5"), 4 },
	{ PATTERN(ARCH_I386, "\x89\xe5"), 8 },
	{ PATTERN(ARCH_ARM64, "\xc0\x03\x5f\xd6"), 0 },
};

static bool matches(const struct code *code, const struct byte_pattern *pattern, uint64_t elf_vaddr)
{
	if (!code->abi || pattern->arch != code->abi->arch)
		return false;

	struct cursor c = code_instructions_at(code, elf_vaddr);
	const uint8_t *bytes = cursor_bytes(&c, pattern->size);
	return bytes && memcmp(bytes, pattern->bytes, pattern->size) == 0;
}

static bool matches_any(const struct code *code, const struct byte_pattern *patterns, size_t count,
			uint64_t elf_vaddr)
{
	for (size_t i = 0; i < count; i++)
		if (matches(code, &patterns[i], elf_vaddr))
			return true;
	return false;
}

/* Whether the pattern starts at any of `count` addresses. */
static bool matches_within(const struct code *code, const struct byte_pattern *pattern,
			   uint64_t first, size_t count)
{
	for (size_t i = 0; pattern->arch == code->abi->arch && i < count; i++) {
		struct cursor c = code_instructions_at(code, first + i);

		if (!c.failed)
			return memmem(c.data, MIN(c.size, count - i - 1 + pattern->size),
				      pattern->bytes, pattern->size);
	}
	return false;
}

/* The order of the kernel's struct sigcontext: x86 has its own, and ARM's is DWARF's. */
static unsigned context_index(const struct abi *abi, unsigned number)
{
	static const uint8_t x86_64_order[] = { 13, 12, 14, 11, 9, 8, 10, 15, 0,
						1,  2,	3,  4,	5, 6, 7,  16 };
	static const uint8_t i386_order[] = { 7, 6, 5, 4, 3, 2, 1, 0, 10 };

	if (abi->arch == ARCH_X86_64)
		return x86_64_order[number];
	return abi->arch == ARCH_I386 ? i386_order[number] : number;
}

static void make_signal_rule(const struct abi *abi, int32_t context_at, struct unwind_rule *rule)
{
	rule_init(rule, RULE_SIGNAL, location_in_register(abi->sp, context_at),
		  location_in_slot((int32_t)context_index(abi, abi->pc) * abi->word_size));
	for (unsigned number = 0; number < abi->pc; number++)
		rule_restore(
			rule, number,
			location_in_slot((int32_t)context_index(abi, number) * abi->word_size));
}

static bool find_trampoline(const struct code *code, uint64_t pc, bool was_interrupted,
			    struct unwind_rule *rule)
{
	for (size_t i = 0; i < COUNT_OF(trampolines); i++) {
		const struct byte_pattern *pattern = &trampolines[i].code;
		size_t starts = was_interrupted ? pattern->size : 1;
		if (matches_within(code, pattern, pc + 1 - starts, starts)) {
			make_signal_rule(code->abi, trampolines[i].context_at, rule);
			return true;
		}
	}
	return false;
}

bool known_code_is_thread_exit(const struct code *code, uint64_t return_addr)
{
	for (size_t i = 0; i < COUNT_OF(thread_exits); i++)
		if (matches_within(code, &thread_exits[i], return_addr, EXIT_WINDOW))
			return code_follows_call(code, return_addr);
	return false;
}

/* On arm64, Boost.Context has "ret x30" before "mov x0, #0; bl _exit". */
static bool is_boost_exit_on_arm64(const struct code *code, uint64_t return_addr)
{
	struct cursor c = code_instructions_at(code, return_addr - 4);

	return code->abi->arch == ARCH_ARM64 && cursor_u32(&c) == 0xd65f03c0 &&
	       cursor_u32(&c) == 0xd2800000 && cursor_u32(&c) >> 26 == 0x25;
}

bool known_code_is_fiber_exit(const struct code *code, uint64_t return_addr)
{
	return (matches_any(code, fiber_exits, COUNT_OF(fiber_exits), return_addr) ||
		is_boost_exit_on_arm64(code, return_addr)) &&
	       !code_follows_call(code, return_addr);
}

bool known_code_never_returns(const struct code *code, uint64_t return_addr)
{
	uint64_t callee;

	if (code_find_direct_call(code, return_addr, &callee))
		return false;
	return matches_any(code, traps, COUNT_OF(traps), return_addr) ||
	       (matches_any(code, result_exits, COUNT_OF(result_exits), return_addr) &&
		code_follows_call(code, return_addr));
}

/* The loop is "mov $SYS_exit, %edx; again: ...; syscall; jmp again". */
bool known_code_has_exit_loop(const struct code *code, uint64_t start, uint64_t end)
{
	enum { MAX_FUNCTION_SIZE = 4096, NUMBER_WINDOW = 32 };
	static const struct byte_pattern loop = PATTERN(ARCH_X86_64, "\x0f\x05\xeb");
	static const struct byte_pattern number = PATTERN(ARCH_X86_64, "\x3c\0\0\0");
	struct cursor c = code_instructions_at(code, start);
	size_t size = end - start;
	const uint8_t *bytes = size <= MAX_FUNCTION_SIZE ? cursor_bytes(&c, size) : NULL;

	for (const uint8_t *at = bytes;
	     at && (at = memmem(at, size - (size_t)(at - bytes), loop.bytes, loop.size)); at++)
		if (matches_within(code, &number, start + (size_t)(at - bytes) - NUMBER_WINDOW,
				   NUMBER_WINDOW))
			return true;
	return false;
}

bool known_code_is_called_by_entry(const struct code *code, uint64_t function)
{
	uint64_t callee;

	for (size_t i = 0; code->entry && i < MAX_ENTRY_SIZE; i++)
		if (code_find_direct_call(code, code->entry + i, &callee) && callee == function &&
		    matches_any(code, traps, COUNT_OF(traps), code->entry + i))
			return true;
	return false;
}

/* Go starts a goroutine as if it had been called from the middle of "nop; call goexit1; nop". */
bool known_code_is_goexit(const struct code *code, uint64_t return_addr)
{
	struct cursor c = code_instructions_at(code, return_addr - 1);
	const uint8_t *bytes = cursor_bytes(&c, 7);

	return code->abi->lr == NO_REGISTER && bytes && bytes[0] == 0x90 && bytes[1] == 0xe8 &&
	       bytes[6] == 0x90 && !code_follows_call(code, return_addr);
}

bool known_code_find_rule(const struct code *code, uint64_t elf_vaddr, bool was_interrupted,
			  struct unwind_rule *rule)
{
	uint64_t pc = was_interrupted ? elf_vaddr : elf_vaddr + 1;

	if (!code->abi)
		return false;
	if (find_trampoline(code, pc, was_interrupted, rule))
		return true;
	if (was_interrupted ||
	    !(known_code_is_thread_exit(code, pc) || known_code_is_goexit(code, pc)))
		return false;
	*rule = (struct unwind_rule){ .kind = RULE_OUTERMOST };
	return true;
}

bool known_code_is_entry(const struct code *code, uint64_t elf_vaddr)
{
	return code->entry && elf_vaddr - code->entry < MAX_ENTRY_SIZE;
}

bool known_code_find_frameless_rule(const struct code *code, uint64_t elf_vaddr,
				    struct unwind_rule *rule)
{
	for (size_t i = 0; i < COUNT_OF(frameless_points); i++) {
		if (matches(code, &frameless_points[i].code, elf_vaddr)) {
			rule_init_inferred(rule, code->abi, frameless_points[i].frame_size,
					   code->abi->lr == NO_REGISTER);
			return true;
		}
	}
	return false;
}

bool known_code_find_system_call(const struct code *code, uint64_t elf_vaddr, uint64_t *found)
{
	static const struct byte_pattern calls[] = { PATTERN(ARCH_X86_64, "\x0f\x05"),
						     PATTERN(ARCH_I386, "\xcd\x80") };

	for (size_t i = 0; i < COUNT_OF(calls); i++) {
		*found =
			matches(code, &calls[i], elf_vaddr) ? elf_vaddr : elf_vaddr - calls[i].size;
		if (matches(code, &calls[i], *found))
			return true;
	}
	return false;
}

bool known_code_find_signal_frame(struct stack_copy *stack, uint64_t sp, struct unwind_rule *rule)
{
	uint64_t magic, size;

	if (stack->abi->arch != ARCH_ARM64 ||
	    !stack_copy_read_sized(stack, sp + ARM64_FPSIMD_AT, 4, &magic) ||
	    !stack_copy_read_sized(stack, sp + ARM64_FPSIMD_AT + 4, 4, &size) ||
	    magic != FPSIMD_MAGIC || size != FPSIMD_SIZE)
		return false;
	make_signal_rule(stack->abi, ARM64_CONTEXT_AT, rule);
	return true;
}
