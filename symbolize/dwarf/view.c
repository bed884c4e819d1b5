#include "symbolize/dwarf/view.h"

#include <stdlib.h>

enum { NAMES_SECTION = 1, FIRST_SECTION = 2, MAX_NAME_SIZE = 24 };

/* In the image, each section is one byte long. libelf's descriptors are then pointed elsewhere. */
struct view_image {
	Elf64_Ehdr header;
	Elf64_Shdr sections[FIRST_SECTION + SECTION_KINDS];
	char names[1 + SECTION_KINDS][MAX_NAME_SIZE];
};

static bool is_shown(const struct section_set *set, enum section_kind kind)
{
	return set->of[kind].size && kind != SECTION_CU_INDEX;
}

static void put_in_byte_order(void *items, size_t size, Elf_Type type, unsigned order)
{
	Elf_Data data = { .d_buf = items, .d_size = size, .d_type = type, .d_version = EV_CURRENT };
	elf64_xlatetof(&data, &data, order);
}

static struct view_image *image_create(const struct section_set *set)
{
	struct view_image *image = mem_zeroed(1, sizeof(*image));
	uint8_t order = set->swap == HOST_IS_BIG_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;
	size_t names_at = offsetof(struct view_image, names);

	image->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, order, EV_CURRENT },
		.e_version = EV_CURRENT,
		.e_shoff = offsetof(struct view_image, sections),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = COUNT_OF(image->sections),
		.e_shstrndx = NAMES_SECTION,
	};
	image->sections[NAMES_SECTION] = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
						       .sh_offset = names_at,
						       .sh_size = sizeof(image->names) };
	for (enum section_kind kind = 0; kind < SECTION_KINDS; kind++) {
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
bool view_init(struct view *view, const struct section_set *set, struct error *err)
{
	*view = (struct view){ .image = image_create(set) };
	view->elf = elf_memory((char *)view->image, sizeof(*view->image));
	for (enum section_kind kind = 0; kind < SECTION_KINDS; kind++)
		if (is_shown(set, kind))
			redirect(elf_getscn(view->elf, FIRST_SECTION + kind), set->of[kind]);

	view->dwarf = dwarf_begin_elf(view->elf, DWARF_C_READ, NULL);
	if (!view->dwarf) {
		view_deinit(view);
		return error_set(err, ERROR_CORRUPT, "%s", dwarf_errmsg(-1));
	}
	dwarf_new_oom_handler(view->dwarf, on_exhaustion);
	return true;
}

void view_deinit(struct view *view)
{
	dwarf_end(view->dwarf);
	elf_end(view->elf);
	free(view->image);
	*view = (struct view){ 0 };
}
