/*
 * Inlined calls and source lines from DWARF, read one compilation unit at a time when first hit.
 * Recordings share a reader through the binary store. Safe from any thread.
 */
#pragma once

#include <string.h>

#include "base/array.h"
#include "symbolize/dwarf/line_checksums.h"
#include "symbolize/elf/finder.h"

/* Strings live as long as the reader. */
struct source_frame {
	const char *function; /* the linkage name, or else a qualified one; NULL if unknown */
	const char *file;     /* NULL if unknown */
	uint32_t line;	      /* of the address in the innermost frame, of the call in the others */
};

typedef ARRAY(struct source_frame) source_frames;

/* What reading a file or a unit met. Either may be NULL. */
struct dwarf_notes {
	const char *problem;
	const char *companion; /* the path of a .dwo, .dwp or dwz file */
};

/* Keeps the first in alphabetical order, since the order of lookups depends on thread timing. */
static inline void dwarf_notes_add_problem(struct dwarf_notes *notes, const char *problem)
{
	if (problem && (!notes->problem || strcmp(problem, notes->problem) < 0))
		notes->problem = problem;
}

struct dwarf_reader;

/* The file must outlive the reader; the finder need not. NULL, with the cause, if it is damaged. */
struct dwarf_reader *dwarf_reader_create(const struct elf_file *debug, struct finder *finder,
					 struct error *err);
void dwarf_reader_destroy(struct dwarf_reader *reader);

/* Those on the file as a whole. */
struct dwarf_notes dwarf_reader_notes(const struct dwarf_reader *reader);
/* Whether its answers depend on further files, and so on where those are sought. */
bool dwarf_reader_needs_companions(const struct dwarf_reader *reader);

/* As debug_info_lookup. Returns the notes on the address's unit. */
struct dwarf_notes dwarf_reader_lookup(struct dwarf_reader *reader, struct finder *finder,
				       uint64_t elf_vaddr, source_frames *frames);
/* As debug_info_folded_functions. */
void dwarf_reader_folded_functions(struct dwarf_reader *reader, struct finder *finder,
				   uint64_t elf_vaddr, string_list *names);
/* Of a file that the lookup of this address has given. */
struct source_checksum dwarf_reader_checksum(struct dwarf_reader *reader, uint64_t elf_vaddr,
					     const char *file);
