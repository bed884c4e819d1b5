/* The files that give names to a perf recording's addresses, laid out as a sysroot. */
#include <elf.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/str.h"
#include "tests/support/builder/builder.h"

enum section { SECTION_TEXT = 1, SECTION_NOTE, SECTION_SYMTAB, SECTION_STRTAB, SECTION_COUNT };

/* Always 64-bit and little-endian, like the hosts that run the tests. */
struct elf_image {
	struct bytes file;
	struct bytes names; /* of symbols and of sections */
	Elf64_Shdr sections[SECTION_COUNT];
};

static void write_file(const struct builder *b, const char *name, const struct buffer *contents)
{
	AUTO_FREE char *path = mem_printf("%s/%s", b->settings.symfs, name);
	struct stream stream;

	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0777); /* opening the file reports a failure */
		*slash = '/';
	}
	stream_open(&stream, path, "w", (struct stream_settings){ 0 });
	stream_write(&stream, contents);
	stream_close(&stream);
}

static uint32_t add_name(struct elf_image *elf, const char *name)
{
	size_t offset = elf->names.buffer.size;

	put_text(&elf->names, name, 1);
	return offset;
}

static void begin_section(struct elf_image *elf, enum section index, const char *name,
			  Elf64_Shdr header)
{
	put_padding(&elf->file, 8);
	header.sh_name = add_name(elf, name);
	header.sh_offset = elf->file.buffer.size;
	elf->sections[index] = header;
}

static void end_section(struct elf_image *elf, enum section index)
{
	elf->sections[index].sh_size = elf->file.buffer.size - elf->sections[index].sh_offset;
}

static void put_code(struct elf_image *elf, const struct binary *binary)
{
	put_zeros(&elf->file, binary->offset);
	begin_section(elf, SECTION_TEXT, ".text",
		      (Elf64_Shdr){ .sh_type = SHT_PROGBITS,
				    .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
				    .sh_addr = binary->vaddr });
	put_zeros(&elf->file, binary->size);
	end_section(elf, SECTION_TEXT);
}

static void put_build_id(struct elf_image *elf, const struct build_id *id)
{
	begin_section(elf, SECTION_NOTE, ".note.gnu.build-id",
		      (Elf64_Shdr){ .sh_type = SHT_NOTE, .sh_addralign = 4 });
	put_u32(&elf->file, sizeof("GNU"));
	put_u32(&elf->file, id->size);
	put_u32(&elf->file, NT_GNU_BUILD_ID);
	put_text(&elf->file, "GNU", 4);
	buffer_append(&elf->file.buffer, id->bytes, id->size);
	put_padding(&elf->file, 4);
	end_section(elf, SECTION_NOTE);
}

static void put_symbols(struct elf_image *elf, const struct binary *binary)
{
	begin_section(elf, SECTION_SYMTAB, ".symtab",
		      (Elf64_Shdr){ .sh_type = SHT_SYMTAB,
				    .sh_link = SECTION_STRTAB,
				    .sh_info = 1,
				    .sh_entsize = sizeof(Elf64_Sym) });
	put_zeros(&elf->file, sizeof(Elf64_Sym));
	for (size_t i = 0; i < binary->functions.count; i++) {
		Elf64_Sym symbol = {
			.st_name = add_name(elf, binary->functions.items[i]),
			.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
			.st_shndx = SECTION_TEXT,
			.st_value = binary->vaddr + function_offset(i),
			.st_size = FUNCTION_SIZE,
		};
		buffer_append(&elf->file.buffer, &symbol, sizeof(symbol));
	}
	end_section(elf, SECTION_SYMTAB);

	begin_section(elf, SECTION_STRTAB, ".strtab", (Elf64_Shdr){ .sh_type = SHT_STRTAB });
	put_bytes(&elf->file, &elf->names);
	end_section(elf, SECTION_STRTAB);
}

/* The first two overwrite the start of the file, which is code only if its offset is 0. */
static void put_headers(struct elf_image *elf, const struct binary *binary, const char *arch)
{
	put_padding(&elf->file, 8);
	Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_DYN,
		.e_machine = str_equal(arch, "aarch64") ? EM_AARCH64 : EM_X86_64,
		.e_version = EV_CURRENT,
		.e_phoff = sizeof(Elf64_Ehdr),
		.e_shoff = elf->file.buffer.size,
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_phentsize = sizeof(Elf64_Phdr),
		.e_phnum = 1,
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = SECTION_COUNT,
		.e_shstrndx = SECTION_STRTAB,
	};
	Elf64_Phdr segment = {
		.p_type = PT_LOAD,
		.p_flags = PF_R | PF_X,
		.p_offset = binary->offset,
		.p_vaddr = binary->vaddr,
		.p_filesz = binary->size,
		.p_memsz = binary->size,
		.p_align = 0x1000,
	};

	buffer_append(&elf->file.buffer, elf->sections, sizeof(elf->sections));
	memcpy(elf->file.buffer.data, &header, sizeof(header));
	memcpy(elf->file.buffer.data + sizeof(header), &segment, sizeof(segment));
}

static void write_elf(const struct builder *b, const struct binary *binary)
{
	struct elf_image elf = { 0 };

	add_name(&elf, "");
	put_code(&elf, binary);
	if (binary->build_id.size)
		put_build_id(&elf, &binary->build_id);
	put_symbols(&elf, binary);
	put_headers(&elf, binary, b->settings.arch);
	write_file(b, binary->path, &elf.file.buffer);
	bytes_deinit(&elf.file);
	bytes_deinit(&elf.names);
}

static void write_perf_map(const struct builder *b, const struct binary *binary)
{
	AUTO_BUFFER struct buffer text = { 0 };

	for (size_t i = 0; i < binary->functions.count; i++)
		buffer_printf(&text, "%" PRIx64 " %x %s\n", binary->base + function_offset(i),
			      FUNCTION_SIZE, binary->functions.items[i]);
	write_file(b, binary->path, &text);
}

void symfs_write(const struct builder *b)
{
	AUTO_BUFFER struct buffer kallsyms = { 0 };

	array_for_each (binary, &b->binaries) {
		if (binary->missing)
			continue;
		if (is_kernel_binary(binary))
			append_kallsyms(&kallsyms, binary);
		else if (binary->kind == KIND_MAP)
			write_perf_map(b, binary);
		else
			write_elf(b, binary);
	}
	if (kallsyms.size)
		write_file(b, "kallsyms", &kallsyms);
}
