#include "symbolize/unwind/plt.h"

/*
 * A stub does not move the stack pointer, except when it calls the lazy resolver, which it does
 * through the header at the start of the section.
 */
enum { X86_HEADER_SIZE = 16, X86_PUSH_SIZE = 6, ARM64_HEADER_SIZE = 32, ARM_HEADER_CODE_SIZE = 16 };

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

static int32_t x86_words_pushed(struct cursor header, uint64_t offset, struct cursor instruction)
{
	bool starts_with_push = cursor_u8(&header) == 0xff && (cursor_u8(&header) >> 3 & 7) == 6;
	uint8_t opcode = cursor_u8(&instruction);

	if (starts_with_push && offset < X86_HEADER_SIZE)
		return offset < X86_PUSH_SIZE ? 1 : 2;
	if (opcode == 0xf2) /* bnd */
		opcode = cursor_u8(&instruction);
	/* The only direct jump is that to the header, after pushing the stub's number. */
	return opcode == 0xe9;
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
		int32_t pushed =
			x86_words_pushed(header, offset, code_instructions_at(code, elf_vaddr));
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
