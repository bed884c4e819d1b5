#include "tests/symbolize/unwind/toy_binary.h"

#include <dwarf.h>

#include "base/cursor.h"

enum { DYNAMIC_AT = 0x800 };

/* ELF64 whatever the machine, and at the start of the toy's memory. */
struct headers {
	Elf64_Ehdr file;
	Elf64_Phdr segments[3];
	Elf64_Shdr sections[5];
};

static const struct machine {
	uint16_t number;
	uint8_t word_size;
	uint8_t return_register;
	uint8_t at_call[5];
	uint8_t perf_sp;
	uint8_t perf_pc;
} machines[] = {
	[ARCH_X86_64] = { EM_X86_64,
			  8,
			  16,
			  { DW_CFA_def_cfa, 7, 8, DW_CFA_offset + 16, 1 },
			  PERF_X86_SP,
			  PERF_X86_IP },
	[ARCH_I386] = { EM_386,
			4,
			8,
			{ DW_CFA_def_cfa, 4, 4, DW_CFA_offset + 8, 1 },
			PERF_X86_SP,
			PERF_X86_IP },
	[ARCH_ARM64] = { EM_AARCH64,
			 8,
			 30,
			 { DW_CFA_def_cfa, 31, 0 },
			 PERF_ARM64_SP,
			 PERF_ARM64_PC },
	[ARCH_ARM] = { EM_ARM, 4, 14, { DW_CFA_def_cfa, 13, 0 }, PERF_ARM_SP, PERF_ARM_PC },
};

void toy_put(struct toy_binary *toy, uint64_t elf_vaddr, struct bytes bytes)
{
	assert_in_range(elf_vaddr, 0, TOY_SIZE - bytes.size);
	memcpy(toy->memory + elf_vaddr, bytes.data, bytes.size);
}

void toy_put_word(struct toy_binary *toy, uint64_t elf_vaddr, uint32_t word)
{
	word = load_u32(&word, toy->swap);
	toy_put(toy, elf_vaddr, (struct bytes){ &word, sizeof(word) });
}

void toy_add_exidx(struct toy_binary *toy, uint64_t start, uint32_t word)
{
	uint64_t at = TOY_EXIDX + toy->exidx_size;

	toy_put_word(toy, at, (uint32_t)(start - at) & INT32_MAX);
	toy_put_word(toy, at + 4, word);
	toy->exidx_size += 8;
}

static void append_u32(struct toy_binary *toy, size_t value)
{
	uint32_t stored = load_u32(&(uint32_t){ (uint32_t)value }, toy->swap);
	buffer_append(&toy->cfi, &stored, sizeof(stored));
}

static void append_u64(struct toy_binary *toy, uint64_t value)
{
	value = load_u64(&value, toy->swap);
	buffer_append(&toy->cfi, &value, sizeof(value));
}

static void describe(struct toy_binary *toy, const char *augmentation, uint64_t start,
		     uint64_t size, struct bytes program)
{
	const struct machine *machine = &machines[toy->arch];
	const uint8_t factors[] = { 1, 0x80 - machine->word_size, machine->return_register, 0 };
	bool is_eh_frame = !toy->cfi_section;
	size_t cie_at = toy->cfi.size;

	append_u32(toy, 6 + strlen(augmentation) + sizeof(factors) + sizeof(machine->at_call));
	append_u32(toy, is_eh_frame ? 0 : UINT32_MAX);
	buffer_putc(&toy->cfi, 1);
	buffer_append(&toy->cfi, augmentation, strlen(augmentation) + 1);
	buffer_append(&toy->cfi, factors, sizeof(factors));
	buffer_append(&toy->cfi, machine->at_call, sizeof(machine->at_call));

	append_u32(toy, 21 + program.size);
	append_u32(toy, is_eh_frame ? toy->cfi.size - cie_at : cie_at);
	append_u64(toy, start);
	append_u64(toy, size);
	buffer_putc(&toy->cfi, 0);
	buffer_append(&toy->cfi, program.data, program.size);
}

void toy_describe(struct toy_binary *toy, uint64_t start, uint64_t size, struct bytes program)
{
	describe(toy, "z", start, size, program);
}

void toy_describe_signal_return(struct toy_binary *toy, uint64_t start, uint64_t size,
				struct bytes program)
{
	describe(toy, "zS", start, size, program);
}

static Elf64_Shdr add_section(struct buffer *file, struct buffer *names, const char *name,
			      struct bytes bytes)
{
	Elf64_Shdr header = { .sh_name = (uint32_t)names->size,
			      .sh_type = SHT_PROGBITS,
			      .sh_offset = file->size,
			      .sh_size = bytes.size };

	buffer_append(names, name, strlen(name) + 1);
	buffer_append(file, bytes.data, bytes.size);
	return header;
}

static void add_sections(const struct toy_binary *toy, struct buffer *file, Elf64_Shdr *sections)
{
	AUTO_BUFFER struct buffer names = { 0 };

	buffer_putc(&names, '\0');
	sections[1] = add_section(file, &names, ".text", NO_BYTES);
	sections[1].sh_flags = SHF_ALLOC | SHF_EXECINSTR;
	sections[1].sh_type = toy->is_debug_only ? SHT_NOBITS : SHT_PROGBITS;
	sections[2] = add_section(file, &names, toy->cfi_section ? toy->cfi_section : ".eh_frame",
				  (struct bytes){ toy->cfi.data, toy->cfi.size });
	sections[3] = add_section(file, &names, toy->debug_data.size ? ".gnu_debugdata" : "",
				  toy->debug_data);
	sections[4] = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
				    .sh_offset = file->size,
				    .sh_size = names.size };
	buffer_append(file, names.data, names.size);
}

static void convert(void *items, size_t size, Elf_Type type, unsigned byte_order)
{
	Elf_Data data = { items, type, EV_CURRENT, size };
	assert_non_null(elf64_xlatetof(&data, &data, byte_order));
}

struct buffer toy_write(struct toy_binary *toy)
{
	uint8_t byte_order = toy->swap == HOST_IS_BIG_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;
	struct buffer file = { 0 };
	struct headers headers = {
		.file = { { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, byte_order,
			    EV_CURRENT },
			  .e_type = ET_DYN,
			  .e_machine = machines[toy->arch].number,
			  .e_version = EV_CURRENT,
			  .e_entry = toy->entry,
			  .e_phoff = offsetof(struct headers, segments),
			  .e_shoff = offsetof(struct headers, sections),
			  .e_phentsize = sizeof(Elf64_Phdr),
			  .e_phnum = COUNT_OF(headers.segments),
			  .e_shentsize = sizeof(Elf64_Shdr),
			  .e_shnum = COUNT_OF(headers.sections),
			  .e_shstrndx = COUNT_OF(headers.sections) - 1 },
		.segments = { { PT_LOAD, PF_R | PF_X, .p_filesz = TOY_SIZE, .p_memsz = TOY_SIZE },
			      { PT_ARM_EXIDX, PF_R, TOY_EXIDX, TOY_EXIDX,
				.p_filesz = toy->exidx_size },
			      { PT_DYNAMIC, PF_R, DYNAMIC_AT, DYNAMIC_AT, .p_filesz = 32 } },
	};

	toy_put_word(toy, DYNAMIC_AT, toy->is_library ? DT_NEEDED : DT_NULL);
	buffer_append(&file, toy->memory, TOY_SIZE);
	add_sections(toy, &file, headers.sections);
	buffer_deinit(&toy->cfi);

	elf_version(EV_CURRENT);
	convert(&headers.file, sizeof(headers.file), ELF_T_EHDR, byte_order);
	convert(headers.segments, sizeof(headers.segments), ELF_T_PHDR, byte_order);
	convert(headers.sections, sizeof(headers.sections), ELF_T_SHDR, byte_order);
	memcpy(file.data, &headers, sizeof(headers));
	return file;
}

struct elf_file *toy_open(struct toy_binary *toy)
{
	AUTO_BUFFER struct buffer bytes = toy_write(toy);
	struct error err;
	struct elf_file *file = elf_file_from_memory("toy", bytes.data, bytes.size, &err);

	assert_non_null(file);
	return file;
}

struct process *toy_start(struct toy_binary *toy, uint64_t elf_vaddr)
{
	struct process *process = process_create(toy->arch);

	process->state.swap = toy->swap;
	process_map_files(process, TOY_BASE, toy_open(toy), NULL);
	process_map(process, CODE_GENERATED, TOY_JIT, TOY_SIZE);
	process_map(process, CODE_MISSING_BINARY, TOY_MISSING, TOY_SIZE);
	process->registers[machines[toy->arch].perf_sp] = TOY_SP;
	toy_jump(process, TOY_BASE + elf_vaddr);
	return process;
}

void toy_jump(struct process *process, uint64_t runtime_addr)
{
	process->registers[machines[process->state.machine].perf_pc] = runtime_addr;
}

void check_walk(struct process *process, enum truncation truncation, const uint64_t *frames,
		size_t depth, const char *file, int line)
{
	struct unwound_stack stack = process_walk(process);
	AUTO_BUFFER struct buffer got = { 0 };
	AUTO_BUFFER struct buffer wanted = { 0 };

	buffer_printf(&got, "%s:%d: truncation %d,", file, line, stack.truncation);
	for (size_t i = 0; i < stack.depth; i++)
		buffer_printf(&got, " %#llx",
			      (unsigned long long)(stack.frames[i].runtime_addr - TOY_BASE));
	buffer_printf(&wanted, "%s:%d: truncation %d,", file, line, truncation);
	for (size_t i = 0; i < depth; i++)
		buffer_printf(&wanted, " %#llx", (unsigned long long)frames[i]);
	assert_string_equal(buffer_text(&got), buffer_text(&wanted));
}
