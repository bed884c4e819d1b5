#include "symbolize/dwarf/view.h"

#include <stdlib.h>

#include "base/buffer.h"

/* libelf adds sections only to a file that has the null section already. */
struct empty_elf {
	union {
		Elf32_Ehdr narrow;
		Elf64_Ehdr wide;
	};
	Elf64_Shdr null_section;
};

static struct empty_elf *empty_elf_create(const struct section_set *set)
{
	struct empty_elf *elf = mem_zeroed(1, sizeof(*elf));
	uint32_t offset = offsetof(struct empty_elf, null_section);
	uint16_t count = set->swap ? bswap_16(1) : 1;

	memcpy(elf->wide.e_ident, ELFMAG, SELFMAG);
	elf->wide.e_ident[EI_CLASS] = set->is_32_bit ? ELFCLASS32 : ELFCLASS64;
	elf->wide.e_ident[EI_DATA] = set->swap == HOST_IS_BIG_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;
	elf->wide.e_ident[EI_VERSION] = EV_CURRENT;
	if (set->is_32_bit) {
		elf->narrow.e_shoff = set->swap ? bswap_32(offset) : offset;
		elf->narrow.e_shnum = count;
	} else {
		elf->wide.e_shoff = set->swap ? bswap_64(offset) : offset;
		elf->wide.e_shnum = count;
	}
	return elf;
}

/* Returns the section's index. These calls can fail only for want of memory. */
static size_t add_section(Elf *elf, uint32_t type, size_t name, struct section_bytes bytes)
{
	GElf_Shdr header = { .sh_name = (uint32_t)name, .sh_type = type, .sh_size = bytes.size };
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);

	if (!data)
		mem_exhausted();
	data->d_buf = (void *)bytes.data;
	data->d_size = bytes.size;
	gelf_update_shdr(section, &header);
	return elf_ndxscn(section);
}

static void add_sections(struct view *view, const struct section_set *set)
{
	struct buffer names = { 0 };

	buffer_putc(&names, '\0');
	for (enum section_kind kind = 0; kind < SECTION_KINDS; kind++) {
		if (!set->of[kind].size || kind == SECTION_CU_INDEX)
			continue;
		add_section(view->elf, SHT_PROGBITS, names.size, set->of[kind]);
		buffer_append(&names, section_name(kind), strlen(section_name(kind)) + 1);
	}
	view->section_names = names.data;

	GElf_Ehdr header;
	gelf_getehdr(view->elf, &header);
	header.e_shstrndx =
		(uint16_t)add_section(view->elf, SHT_STRTAB, 0,
				      (struct section_bytes){ (uint8_t *)names.data, names.size });
	gelf_update_ehdr(view->elf, &header);
}

__attribute__((noreturn)) static void on_exhaustion(void)
{
	mem_exhausted();
}

/* libelf is ready for use, since the sections came from an elf_file. */
bool view_init(struct view *view, const struct section_set *set, struct error *err)
{
	*view = (struct view){ .image = empty_elf_create(set) };
	view->elf = elf_memory((char *)view->image, sizeof(*view->image));
	if (!view->elf)
		mem_exhausted();
	add_sections(view, set);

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
	free(view->section_names);
	*view = (struct view){ 0 };
}
