/* One opened ELF file. Its accessors are safe from any thread. */
#pragma once

#include <libelf.h>

#include "base/arch.h"
#include "base/build_id.h"
#include "base/error.h"

struct elf_file;

/*
 * The path may be "x.apk!/lib/abi/y.so". Never blocks on a FIFO or a device, and keeps no
 * descriptor open.
 */
struct elf_file *elf_file_open(const char *path, struct error *err);
/* Copies the bytes. The label stands in for the path. */
struct elf_file *elf_file_from_memory(const char *label, const void *bytes, size_t size,
				      struct error *err);
void elf_file_close(struct elf_file *file);

const char *elf_file_path(const struct elf_file *file);
const uint8_t *elf_file_bytes(const struct elf_file *file, size_t *size);
const struct build_id *elf_file_build_id(const struct elf_file *file);
enum arch elf_file_arch(const struct elf_file *file);
/* NULL without one. */
const char *elf_file_soname(const struct elf_file *file);

/* False when no loadable segment holds the offset. */
bool elf_file_offset_to_vaddr(const struct elf_file *file, uint64_t file_offset,
			      uint64_t *elf_vaddr);

/*
 * libelf and libdw change a handle as they read, so each user takes its own and releases it with
 * elf_end before the file is closed. NULL on failure.
 */
Elf *elf_file_new_handle(const struct elf_file *file);
