#include "symbolize/dwarf/libdw_handle.h"

#include <stdlib.h>

enum { NAMES_SECTION = 1, FIRST_SECTION = 2, MAX_NAME_SIZE = 24 };

/* In the image, each section is one byte long. libelf's descriptors are then pointed elsewhere. */
struct stub_elf {
	Elf64_Ehdr header;
	Elf64_Shdr sections[FIRST_SECTION + DWARF_SECTION_COUNT];
	char names[1 + DWARF_SECTION_COUNT][MAX_NAME_SIZE];
};

static bool is_shown(const struct section_set *set, enum dwarf_section kind)
{
	return set->of[kind].size && kind != SECTION_CU_INDEX;
}

static void put_in_byte_order(void *items, size_t size, Elf_Type type, unsigned order)
{
	Elf_Data data = { .d_buf = items, .d_size = size, .d_type = type, .d_version = EV_CURRENT };
	elf64_xlatetof(&data, &data, order);
}

static struct stub_elf *image_create(const struct section_set *set)
{
	struct stub_elf *image = mem_zeroed(1, sizeof(*image));
	uint8_t order = set->swap == HOST_IS_BIG_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;
	size_t names_at = offsetof(struct stub_elf, names);

	image->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, order, EV_CURRENT },
		.e_version = EV_CURRENT,
		.e_shoff = offsetof(struct stub_elf, sections),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = COUNT_OF(image->sections),
		.e_shstrndx = NAMES_SECTION,
	};
	image->sections[NAMES_SECTION] = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
						       .sh_offset = names_at,
						       .sh_size = sizeof(image->names) };
	for (enum dwarf_section kind = 0; kind < DWARF_SECTION_COUNT; kind++) {
		if (!is_shown(set, kind))
			continue;
		strncpy(image->names[1 + kind], section_name(kind), MAX_NAME_SIZE - 1);
		image->sections[FIRST_SECTION + kind] =
			(Elf64_Shdr){ .sh_name = (1 + kind) * MAX_NAME_SIZE,
				      .sh_type = SHT_PROGBITS,
				      .sh_offset = names_at,
				      .sh_size = 1 };
	}
	put_in_byte_order(&image->header, sizeof(image->header), ELF_T_EHDR, order);
	put_in_byte_order(image->sections, sizeof(image->sections), ELF_T_SHDR, order);
	return image;
}

/* Which of a section's two descriptors libdw reads depends on its version. */
static void redirect(Elf_Scn *section, struct section_bytes bytes)
{
	Elf_Data *descriptors[] = { elf_rawdata(section, NULL), elf_getdata(section, NULL) };

	for (size_t i = 0; i < COUNT_OF(descriptors); i++) {
		if (!descriptors[i])
			mem_exhausted(); /* nothing else can go wrong with a sound image */
		descriptors[i]->d_buf = (void *)bytes.data;
		descriptors[i]->d_size = bytes.size;
	}
}

__attribute__((noreturn)) static void on_exhaustion(void)
{
	mem_exhausted();
}

/* libelf is ready for use, since the sections came from an elf_file. */
bool libdw_handle_init(struct libdw_handle *handle, const struct section_set *set,
		       struct error *err)
{
	*handle = (struct libdw_handle){ .image = image_create(set) };
	handle->elf = elf_memory((char *)handle->image, sizeof(*handle->image));
	for (enum dwarf_section kind = 0; kind < DWARF_SECTION_COUNT; kind++)
		if (is_shown(set, kind))
			redirect(elf_getscn(handle->elf, FIRST_SECTION + kind), set->of[kind]);

	handle->dwarf = dwarf_begin_elf(handle->elf, DWARF_C_READ, NULL);
	if (!handle->dwarf) {
		libdw_handle_deinit(handle);
		return error_set(err, ERROR_CORRUPT, "%s", dwarf_errmsg(-1));
	}
	dwarf_new_oom_handler(handle->dwarf, on_exhaustion);
	return true;
}

void libdw_handle_deinit(struct libdw_handle *handle)
{
	dwarf_end(handle->dwarf);
	elf_end(handle->elf);
	free(handle->image);
	*handle = (struct libdw_handle){ 0 };
}
