#include "symbolize/unwind/code.h"

#include "base/numbers.h"

enum { MAX_SEGMENTS = 256, LONGEST_X86_CALL = 7 };

static struct code_segment segment_of(const struct elf_file *file, const GElf_Phdr *header)
{
	size_t size;
	const uint8_t *bytes = elf_file_bytes(file, &size);
	uint64_t offset = MIN(header->p_offset, size);

	return (struct code_segment){
		.bytes = bytes + offset,
		.elf_vaddr = header->p_vaddr,
		.size = MIN(header->p_filesz, size - offset),
		.is_executable = header->p_flags & PF_X,
	};
}

static bool needs_libraries(const struct code *code, struct code_segment dynamic)
{
	struct cursor c = cursor_over(dynamic.bytes, dynamic.size, code->swap);
	uint64_t tag;

	do {
		tag = code->abi->word_size == 8 ? cursor_u64(&c) : cursor_u32(&c);
		cursor_skip(&c, code->abi->word_size);
	} while (tag != DT_NULL && tag != DT_NEEDED);
	return tag == DT_NEEDED;
}

void code_init(struct code *code, const struct elf_file *file)
{
	Elf *elf = elf_file_new_handle(file);
	struct code_segment dynamic = { 0 };
	bool has_interpreter = false;
	GElf_Phdr header;

	*code = (struct code){ .abi = abi_of(elf_file_arch(file)),
			       .swap = elf_file_is_swapped(file) };
	for (int i = 0; code->abi && i < MAX_SEGMENTS && gelf_getphdr(elf, i, &header); i++) {
		if (header.p_type == PT_LOAD)
			array_push(&code->segments, segment_of(file, &header));
		else if (header.p_type == PT_GNU_EH_FRAME)
			code->eh_frame_header = segment_of(file, &header);
		else if (header.p_type == PT_ARM_EXIDX && code->abi->arch == ARCH_ARM)
			code->exidx = segment_of(file, &header);
		else if (header.p_type == PT_DYNAMIC)
			dynamic = segment_of(file, &header);
		else if (header.p_type == PT_INTERP)
			has_interpreter = true;
	}
	elf_end(elf);

	/*
	 * Linkers give libraries a meaningless entry point. The dynamic loader has a real one, and
	 * differs from a library in needing no other.
	 */
	if (code->abi && (has_interpreter || !needs_libraries(code, dynamic)))
		code->entry = elf_file_header(file)->e_entry & code->abi->code_mask;
}

void code_deinit(struct code *code)
{
	array_free(&code->segments);
}

static struct cursor bytes_at(const struct code *code, uint64_t elf_vaddr, bool only_executable)
{
	array_for_each (segment, &code->segments) {
		uint64_t offset = elf_vaddr - segment->elf_vaddr;
		if (offset < segment->size && (segment->is_executable || !only_executable))
			return cursor_over(segment->bytes + offset, segment->size - offset, false);
	}
	struct cursor none = cursor_over(NULL, 0, false);
	none.failed = true;
	return none;
}

struct cursor code_data_at(const struct code *code, uint64_t elf_vaddr)
{
	struct cursor c = bytes_at(code, elf_vaddr, false);
	c.swap = code->swap;
	return c;
}

struct cursor code_instructions_at(const struct code *code, uint64_t elf_vaddr)
{
	/* ARM instructions are little-endian even where data is not. */
	struct cursor c = bytes_at(code, elf_vaddr, true);
	c.swap = HOST_IS_BIG_ENDIAN;
	return c;
}

/* The length of the call at the cursor, without prefixes; 0 for any other instruction. */
static unsigned x86_call_length(struct cursor c)
{
	uint8_t opcode = cursor_u8(&c), modrm = cursor_u8(&c), sib = cursor_u8(&c);
	unsigned mode = modrm >> 6, base = modrm & 7, length = 2;

	if (opcode == 0xe8)
		return 5;
	if (opcode != 0xff || (modrm >> 3 & 7) != 2)
		return 0;
	if (mode != 3 && base == 4) {
		base = sib & 7;
		length++;
	}
	if (mode == 1)
		return length + 1;
	return mode == 2 || (mode == 0 && base == 5) ? length + 4 : length;
}

static bool follows_x86_call(const struct code *code, uint64_t elf_vaddr)
{
	for (unsigned length = 2; length <= LONGEST_X86_CALL; length++)
		if (x86_call_length(code_instructions_at(code, elf_vaddr - length)) == length)
			return true;
	return false;
}

static bool is_arm64_call(uint32_t word)
{
	return (word & 0xfc000000) == 0x94000000 || /* bl */
	       (word & 0xfefff000) == 0xd63f0000;   /* blr, plain or authenticated */
}

static bool is_arm_call(uint32_t word)
{
	return (word & 0x0f000000) == 0x0b000000 || /* bl */
	       (word & 0xfe000000) == 0xfa000000 || /* blx to a label */
	       (word & 0x0ffffff0) == 0x012fff30;   /* blx to a register */
}

static bool ends_in_thumb_call(uint32_t two_halves)
{
	return (two_halves & 0xc000f800) == 0xc000f000 || /* bl or blx to a label */
	       (two_halves & 0xff870000) == 0x47800000;	  /* blx to a register */
}

bool code_follows_call(const struct code *code, uint64_t elf_vaddr)
{
	struct cursor c = code_instructions_at(code, elf_vaddr - 4);
	uint32_t word = cursor_u32(&c);
	bool is_aligned = elf_vaddr % 4 == 0;

	switch (code->abi ? code->abi->arch : ARCH_UNKNOWN) {
	case ARCH_X86_64:
	case ARCH_I386:
		return follows_x86_call(code, elf_vaddr);
	case ARCH_ARM64:
		return is_aligned && is_arm64_call(word);
	case ARCH_ARM:
		return (is_aligned && is_arm_call(word)) || ends_in_thumb_call(word);
	default:
		return false;
	}
}

bool code_find_direct_call(const struct code *code, uint64_t return_addr, uint64_t *callee)
{
	struct cursor c = code_instructions_at(code, return_addr - 5);
	bool is_direct = code->abi->lr == NO_REGISTER && cursor_u8(&c) == 0xe8;

	*callee = return_addr + (uint64_t)(int32_t)cursor_u32(&c);
	return is_direct && !code_instructions_at(code, *callee).failed;
}
