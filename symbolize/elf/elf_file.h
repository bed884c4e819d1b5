/* One opened ELF file. Its accessors are safe from any thread. */
#pragma once

#include <gelf.h>

#include "base/arch.h"
#include "base/build_id.h"
#include "base/error.h"
#include "symbolize/elf/load_map.h"

struct elf_file;

struct elf_section {
	const char *name;
	const uint8_t *bytes; /* as stored; NULL if the file does not hold them */
	uint64_t size;
	uint64_t elf_vaddr;
	uint64_t flags; /* SHF_* */
	uint64_t alignment;
	uint64_t entry_size;
	uint32_t type; /* SHT_* */
	uint32_t link;
};

/*
 * The path may be "x.apk!/lib/abi/y.so", and the file may be compressed whole, as kernel modules
 * are. Never blocks on a FIFO or a device, and keeps no descriptor open.
 */
struct elf_file *elf_file_open(const char *path, struct error *err);
/* Copies the bytes. The label stands in for the path. */
struct elf_file *elf_file_from_memory(const char *label, const void *bytes, size_t size,
				      struct error *err);
/* One more reference, which elf_file_close gives up. The last one closes the file. */
struct elf_file *elf_file_retain(const struct elf_file *file);
void elf_file_close(struct elf_file *file);

/*
 * Equal for copies of a file, and different for other forms of the same build, such as a stripped
 * or a patched one. Reads only a few pages.
 */
uint64_t elf_file_fingerprint(const struct elf_file *file);
/* Whether it has been written to in place since it was opened, so that it must not be read. */
bool elf_file_was_overwritten(const struct elf_file *file);

const char *elf_file_path(const struct elf_file *file);
const uint8_t *elf_file_bytes(const struct elf_file *file, size_t *size);
const struct build_id *elf_file_build_id(const struct elf_file *file);
enum arch elf_file_arch(const struct elf_file *file);
/* NULL without one. */
const char *elf_file_soname(const struct elf_file *file);

const GElf_Ehdr *elf_file_header(const struct elf_file *file);
/* Whether its byte order is not the host's. */
bool elf_file_is_swapped(const struct elf_file *file);
/* The name and CRC in .gnu_debuglink; NULL without one. */
const char *elf_file_debug_link(const struct elf_file *file, uint32_t *crc);
/* False for a debug-only file, which describes code that it does not hold. */
bool elf_file_has_code(const struct elf_file *file);

/* By section index. */
const struct elf_section *elf_file_sections(const struct elf_file *file, size_t *count);
/* The first of that name or type, or NULL. */
const struct elf_section *elf_file_section(const struct elf_file *file, const char *name);
const struct elf_section *elf_file_section_of_type(const struct elf_file *file, uint32_t type);

/*
 * The offset is one in a mapping of code: where segments share a page of the file, the executable
 * one counts. A debug-only file answers for the file it was split from. False when no loadable
 * segment holds the offset.
 */
bool elf_file_offset_to_vaddr(const struct elf_file *file, uint64_t file_offset,
			      uint64_t *elf_vaddr);

/* See load_map_find_mapping. */
uint64_t elf_file_find_mapping(const struct elf_file *file, const struct code_mapping *mapping);
/*
 * A hash of the addresses and sizes of its sections of code, or 0 without any. Stripping and
 * packaging keep it, and an optimizer that rewrites the code does not.
 */
uint64_t elf_file_code_layout(const struct elf_file *file);

/*
 * libelf changes a handle as it reads, so each user takes its own and releases it with elf_end
 * before the file is closed. NULL on failure. The image is shared and read-only: a handle must not
 * decompress a section, as libdw would have it do. dwarf/sections.h is for that.
 */
Elf *elf_file_new_handle(const struct elf_file *file);

/*
 * Takes the pages that have been read out of the resident set. Every pointer into the file stays
 * valid, and reading through one brings its page back.
 */
void elf_file_release_pages(const struct elf_file *file);

/* Reads only the headers and notes. Unknown if the file has none, or is no plain ELF file. */
struct build_id elf_peek_build_id(int fd);
