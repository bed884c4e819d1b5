/* The files that were found for a binary, and every path that was tried. */
#pragma once

#include "base/array.h"
#include "base/warnings.h"
#include "symbolize/binary_store.h"
#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/symtab.h"

enum attempt_outcome {
	ATTEMPT_USED,
	ATTEMPT_OUTRANKED, /* the right build, but another file has more */
	ATTEMPT_ABSENT,
	ATTEMPT_OTHER_BUILD,
	ATTEMPT_UNREADABLE,
	ATTEMPT_REFUSED,
};

struct attempt {
	char *path;
	enum attempt_outcome outcome;
	struct build_id found; /* for ATTEMPT_OTHER_BUILD */
	char *reason; /* for ATTEMPT_UNREADABLE, and for ATTEMPT_REFUSED without an refusal */
	enum warning_kind refusal; /* why it was not used, when that has its own remedy */
};

/* Any of the three may be NULL, and they may be one file. */
struct binary_files {
	struct elf_file *runtime; /* has the code, true file offsets and .eh_frame */
	struct elf_file *debug;	  /* has DWARF */
	struct elf_file *symbols; /* has the best symbol table */
	ARRAY(struct attempt) attempts;
};

void binary_files_deinit(struct binary_files *files);
/* Copies the path and the reason, which may be NULL. */
void binary_files_note(struct binary_files *files, const char *path, enum attempt_outcome outcome,
		       const char *reason);
void binary_files_refuse(struct binary_files *files, const char *path, enum warning_kind refusal);
/* For ATTEMPT_REFUSED: why. It borrows from the attempt. */
struct warning attempt_refusal(const struct attempt *attempt);
/* elf_file_release_pages for each file. Worth a call after reading many names. */
void binary_files_release_pages(const struct binary_files *files);

/* The offset of the mapping's first byte in these files. Without files, the recorded one. */
uint64_t binary_files_find_mapping(const struct binary_files *files,
				   const struct code_mapping *mapping);
/* Works with only a debug file too, whose own offsets are not those that were mapped. */
bool binary_files_offset_to_vaddr(const struct binary_files *files, uint64_t file_offset,
				  uint64_t *elf_vaddr);
/*
 * Frozen function symbols by ELF address, PLT stubs included; names borrow from the files.
 * NULL, with the cause, when the files are damaged; an empty table when they have no symbols.
 */
struct symtab *binary_files_read_symbols(const struct binary_files *files, struct error *err);
/* The same through the store. The table lasts as long as the lease. */
const struct symtab *binary_files_shared_symbols(const struct binary_files *files,
						 struct binary_lease *lease, struct error *err);
