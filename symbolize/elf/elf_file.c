#include "symbolize/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/cursor.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/elf/unpack.h"
#include "symbolize/elf/zip_entry.h"

struct elf_file {
	atomic_size_t references;
	char *path;
	struct file_image image;
	Elf *elf; /* used only while opening, but owns some of the strings below */
	GElf_Ehdr header;
	ARRAY(struct elf_section) sections;
	struct load_map load_map;
	struct build_id build_id;
	const char *soname;
	const char *debug_link;
	uint32_t debug_link_crc;
	bool has_code;
};

static void set_libelf_version(void)
{
	elf_version(EV_CURRENT);
}

static void start_libelf(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, set_libelf_version);
}

static bool read_header(struct elf_file *file, struct error *err)
{
	const struct file_image *image = &file->image;

	if (image->size < SELFMAG || memcmp(image->bytes, ELFMAG, SELFMAG) != 0)
		return error_set(err, ERROR_UNSUPPORTED, "not an ELF file");
	start_libelf();
	file->elf = elf_memory((char *)image->bytes, image->size);
	if (!file->elf || !gelf_getehdr(file->elf, &file->header))
		return error_set(err, ERROR_CORRUPT, "the ELF header is damaged");
	return true;
}

/* Not elf_strptr, which would unpack a compressed table and search all of it for every string. */
static const char *string_at(const struct elf_section *table, uint64_t offset)
{
	if (!table->bytes || offset >= table->size || table->bytes[table->size - 1])
		return NULL;
	return (const char *)table->bytes + offset;
}

static bool read_section(const struct elf_file *file, size_t index, struct elf_section *section,
			 uint32_t *name_offset)
{
	GElf_Shdr header;

	if (!gelf_getshdr(elf_getscn(file->elf, index), &header))
		return false;
	bool is_held = header.sh_type != SHT_NOBITS && header.sh_offset <= file->image.size &&
		       header.sh_size <= file->image.size - header.sh_offset;
	*section = (struct elf_section){
		.bytes = is_held ? file->image.bytes + header.sh_offset : NULL,
		.size = header.sh_size,
		.elf_vaddr = header.sh_addr,
		.flags = header.sh_flags,
		.alignment = header.sh_addralign,
		.entry_size = header.sh_entsize,
		.type = header.sh_type,
		.link = header.sh_link,
	};
	*name_offset = header.sh_name;
	return true;
}

static bool read_sections(struct elf_file *file, struct error *err)
{
	struct elf_section names = { 0 };
	size_t count, names_index;
	uint32_t name_offset;

	/* libelf takes a table that lies past the end of the file for an empty one. */
	if (elf_getshdrnum(file->elf, &count) != 0 || (file->header.e_shoff && !count))
		return error_set(err, ERROR_CORRUPT, "the file is cut short");
	if (elf_getshdrstrndx(file->elf, &names_index) == 0)
		read_section(file, names_index, &names, &name_offset);

	for (size_t i = 0; i < count; i++) {
		struct elf_section section;
		if (!read_section(file, i, &section, &name_offset))
			return error_set(err, ERROR_CORRUPT, "section headers: %s", elf_errmsg(-1));
		const char *name = string_at(&names, name_offset);
		section.name = name ? name : "";
		array_push(&file->sections, section);
	}
	return true;
}

static bool holds_code(const struct elf_file *file)
{
	array_for_each (section, &file->sections)
		if ((section->flags & SHF_EXECINSTR) && section->type != SHT_NOBITS)
			return true;
	return !file->sections.count;
}

static const char *read_soname(const struct elf_file *file)
{
	const struct elf_section *dynamic = elf_file_section_of_type(file, SHT_DYNAMIC);
	GElf_Dyn entry;

	if (!dynamic || dynamic->link >= file->sections.count)
		return NULL;
	Elf_Scn *section = elf_getscn(file->elf, (size_t)(dynamic - file->sections.items));
	Elf_Data *data = elf_getdata(section, NULL);
	for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
		if (entry.d_tag == DT_SONAME)
			return string_at(&file->sections.items[dynamic->link], entry.d_un.d_val);
	return NULL;
}

static struct build_id read_build_id(Elf *elf)
{
	const void *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &id);

	return size > 0 ? build_id_from_bytes(id, (size_t)size) : (struct build_id){ 0 };
}

struct build_id elf_peek_build_id(int fd)
{
	start_libelf();

	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	struct build_id id = read_build_id(elf);

	elf_end(elf);
	return id;
}

static void read_identity(struct elf_file *file)
{
	file->build_id = read_build_id(file->elf);
	file->soname = read_soname(file);
	if (elf_file_section(file, ".gnu_debuglink"))
		file->debug_link = dwelf_elf_gnu_debuglink(file->elf, &file->debug_link_crc);
}

static bool unpack_image(struct file_image *image, struct error *err)
{
	struct file_image unpacked;

	if (!is_packed(image->bytes, image->size))
		return true;
	if (!unpack_elf(image->bytes, image->size, &unpacked, err))
		return false;
	file_image_deinit(image);
	*image = unpacked;
	return true;
}

/* Takes over the image. */
static struct elf_file *open_image(const char *path, struct file_image image, struct error *err)
{
	struct elf_file *file = mem_zeroed(1, sizeof(*file));

	file->references = 1;
	file->path = mem_strdup(path);
	file->image = image;
	if (unpack_image(&file->image, err) && read_header(file, err) && read_sections(file, err)) {
		file->has_code = holds_code(file);
		read_identity(file);
		if (load_map_init(&file->load_map, file->elf, !file->has_code, err))
			return file;
	}
	elf_file_close(file);
	return NULL;
}

struct elf_file *elf_file_open(const char *path, struct error *err)
{
	struct file_image image;

	return zip_entry_or_file_open(&image, path, err) ? open_image(path, image, err) : NULL;
}

struct elf_file *elf_file_from_memory(const char *label, const void *bytes, size_t size,
				      struct error *err)
{
	struct buffer copy = { 0 };

	buffer_append(&copy, bytes, size);
	return open_image(label, file_image_from_buffer(&copy), err);
}

struct elf_file *elf_file_retain(const struct elf_file *file)
{
	struct elf_file *shared = (struct elf_file *)file;

	shared->references++;
	return shared;
}

void elf_file_close(struct elf_file *file)
{
	if (!file || --file->references)
		return;
	load_map_deinit(&file->load_map);
	array_free(&file->sections);
	elf_end(file->elf);
	file_image_deinit(&file->image);
	free(file->path);
	free(file);
}

/*
 * The build id vouches for the contents of the sections, and the headers for their layout. A large
 * file without an id is equal only to itself.
 */
uint64_t elf_file_fingerprint(const struct elf_file *file)
{
	enum { HASHED_AT_EACH_END = 32 << 10 };
	const struct file_image *image = &file->image;
	size_t end = MIN(image->size, (size_t)HASHED_AT_EACH_END);
	bool is_covered = file->build_id.size || image->size <= 2 * end;
	uint64_t parts[] = {
		image->size,
		hash_bytes(file->build_id.bytes, file->build_id.size),
		hash_bytes(image->bytes, is_covered || image->mapped_size ? end : image->size),
		hash_bytes(image->bytes + image->size - end, end),
		is_covered ? 0 : hash_bytes(&image->version, sizeof(image->version)),
		is_covered ? 0 : hash_bytes(file->path, strlen(file->path)),
	};
	uint64_t hash = hash_bytes(parts, sizeof(parts));

	array_for_each (section, &file->sections) {
		uint64_t layout[] = { hash, section->elf_vaddr, section->size, section->type,
				      section->bytes ? (uint64_t)(section->bytes - image->bytes) :
						       0 };
		hash = hash_bytes(layout, sizeof(layout));
	}
	return hash;
}

bool elf_file_was_overwritten(const struct elf_file *file)
{
	const char *entry;
	AUTO_FREE char *archive = zip_path_split(file->path, &entry);

	return file_image_was_overwritten(&file->image, file->path) ||
	       (archive && file_image_was_overwritten(&file->image, archive));
}

const char *elf_file_path(const struct elf_file *file)
{
	return file->path;
}

const uint8_t *elf_file_bytes(const struct elf_file *file, size_t *size)
{
	*size = file->image.size;
	return file->image.bytes;
}

const struct build_id *elf_file_build_id(const struct elf_file *file)
{
	return &file->build_id;
}

enum arch elf_file_arch(const struct elf_file *file)
{
	switch (file->header.e_machine) {
	case EM_X86_64:
		return ARCH_X86_64;
	case EM_386:
		return ARCH_I386;
	case EM_AARCH64:
		return ARCH_ARM64;
	case EM_ARM:
		return ARCH_ARM;
	default:
		return ARCH_UNKNOWN;
	}
}

const char *elf_file_soname(const struct elf_file *file)
{
	return file->soname;
}

const GElf_Ehdr *elf_file_header(const struct elf_file *file)
{
	return &file->header;
}

bool elf_file_is_swapped(const struct elf_file *file)
{
	return (file->header.e_ident[EI_DATA] == ELFDATA2MSB) != HOST_IS_BIG_ENDIAN;
}

const char *elf_file_debug_link(const struct elf_file *file, uint32_t *crc)
{
	*crc = file->debug_link_crc;
	return file->debug_link;
}

bool elf_file_has_code(const struct elf_file *file)
{
	return file->has_code;
}

const struct elf_section *elf_file_sections(const struct elf_file *file, size_t *count)
{
	*count = file->sections.count;
	return file->sections.items;
}

const struct elf_section *elf_file_section(const struct elf_file *file, const char *name)
{
	array_for_each (section, &file->sections)
		if (str_equal(section->name, name))
			return section;
	return NULL;
}

const struct elf_section *elf_file_section_of_type(const struct elf_file *file, uint32_t type)
{
	array_for_each (section, &file->sections)
		if (section->type == type)
			return section;
	return NULL;
}

bool elf_file_offset_to_vaddr(const struct elf_file *file, uint64_t file_offset,
			      uint64_t *elf_vaddr)
{
	return load_map_offset_to_vaddr(&file->load_map, file_offset, elf_vaddr);
}

uint64_t elf_file_find_mapping(const struct elf_file *file, const struct code_mapping *mapping)
{
	return load_map_find_mapping(&file->load_map, mapping);
}

/* A sum, since tools may reorder the section headers. */
uint64_t elf_file_code_layout(const struct elf_file *file)
{
	uint64_t layout = 0;

	array_for_each (section, &file->sections)
		if ((section->flags & SHF_EXECINSTR) && section->size)
			layout += hash_u64(hash_u64(section->elf_vaddr) + section->size);
	return layout;
}

Elf *elf_file_new_handle(const struct elf_file *file)
{
	return elf_memory((char *)file->image.bytes, file->image.size);
}

void elf_file_release_pages(const struct elf_file *file)
{
	file_image_release_pages(&file->image);
}
