#include "symbolize/unwind/plt.h"

/*
 * A stub does not move the stack pointer, except when it calls the lazy resolver, which it does
 * through the header at the start of the section.
 */
enum {
	X86_HEADER_SIZE = 16,
	X86_STUB_PUSH_SIZE = 5,
	ARM64_HEADER_SIZE = 32,
	ARM_HEADER_CODE_SIZE = 16
};

#define ARM64_BTI_C 0xd503245fU
#define ARM64_PUSH_X16_X30 0xa9bf7bf0U
#define ARM_PUSH_LR 0xe52de004U

static const struct elf_section *plt_at(const struct elf_file *file, uint64_t elf_vaddr)
{
	static const char *const names[] = { ".plt", ".plt.got", ".plt.sec", ".iplt" };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const struct elf_section *section = elf_file_section(file, names[i]);
		if (section && elf_vaddr - section->elf_vaddr < section->size)
			return section;
	}
	return NULL;
}

/* The words on the stack at an offset into the header; -1 if the section starts with none. */
static int32_t x86_words_pushed_in_header(struct cursor header, uint64_t offset)
{
	if (!cursor_accept(&header, "\xf3\x0f\x1e\xfa"))
		cursor_accept(&header, "\xf3\x0f\x1e\xfb");

	/* The stub has pushed its number, or else mold's header does, from %r11 or %ecx. */
	if (cursor_accept(&header, "\x41\x53") || cursor_accept(&header, "\x51")) {
		if (offset < header.pos)
			return 0;
		if (cursor_accept(&header, "\x8d\x8b") || cursor_accept(&header, "\xb9"))
			cursor_skip(&header, sizeof(uint32_t)); /* the GOT's address, into %ecx */
	}
	if (cursor_accept(&header, "\xff\x35") || cursor_accept(&header, "\xff\xb3"))
		cursor_skip(&header, sizeof(uint32_t));
	else if (!cursor_accept(&header, "\xff\x31"))
		return -1;
	return offset < header.pos ? 1 : 2;
}

static int32_t x86_words_pushed(const struct code *code, struct cursor header, uint64_t offset,
				uint64_t elf_vaddr)
{
	struct cursor at = code_instructions_at(code, elf_vaddr);
	struct cursor before = code_instructions_at(code, elf_vaddr - X86_STUB_PUSH_SIZE);
	int32_t pushed = offset < X86_HEADER_SIZE ? x86_words_pushed_in_header(header, offset) : -1;

	if (pushed >= 0)
		return pushed;
	/* A retpoline has been called, and does mov %r11, (%rsp); ret. */
	if (cursor_accept(&at, "\x4c\x89\x1c\x24") || cursor_accept(&at, "\xc3"))
		return 1;
	/* The jump to the header, after the push of the stub's number. */
	cursor_accept(&at, "\xf2"); /* bnd */
	return cursor_accept(&at, "\xe9") && cursor_accept(&before, "\x68");
}

static int32_t arm64_bytes_pushed(struct cursor header, uint64_t offset)
{
	uint32_t word = cursor_u32(&header);

	if (word == ARM64_BTI_C)
		word = cursor_u32(&header);
	return word == ARM64_PUSH_X16_X30 && offset >= header.pos && offset < ARM64_HEADER_SIZE ?
		       16 :
		       0;
}

bool plt_find_rule(const struct elf_file *file, const struct code *code, uint64_t elf_vaddr,
		   struct unwind_rule *rule)
{
	const struct abi *abi = code->abi;
	const struct elf_section *plt = abi ? plt_at(file, elf_vaddr) : NULL;

	if (!plt)
		return false;
	struct cursor header = code_instructions_at(code, plt->elf_vaddr);
	uint64_t offset = elf_vaddr - plt->elf_vaddr;

	if (abi->lr == NO_REGISTER) {
		int32_t pushed = x86_words_pushed(code, header, offset, elf_vaddr);
		rule_init_inferred(rule, abi, (pushed + 1) * abi->word_size, true);
	} else if (abi->arch == ARCH_ARM64) {
		rule_init_inferred(rule, abi, arm64_bytes_pushed(header, offset), false);
	} else {
		bool has_pushed_lr = cursor_u32(&header) == ARM_PUSH_LR && offset &&
				     offset < ARM_HEADER_CODE_SIZE;
		rule_init_inferred(rule, abi, has_pushed_lr ? abi->word_size : 0, has_pushed_lr);
	}
	return true;
}
