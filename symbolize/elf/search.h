/*
 * One search for a binary's files. The finder says where to look; this checks each file there,
 * notes the outcome, and picks the matching files with the best symbols and DWARF.
 */
#pragma once

#include "base/interner.h"
#include "symbolize/elf/binary_files.h"
#include "symbolize/elf/wanted_binary.h"

struct matching_file {
	struct elf_file *file;
	size_t attempt;
};

struct file_search {
	const struct wanted_binary *wanted;
	struct binary_files *files;
	/* The recorded id. Without one, the first file that is accepted supplies its own. */
	struct build_id build_id;
	uint64_t code_layout; /* that every match must have, or 0 until it is known */
	ARRAY(struct matching_file) matches;
	struct interner tried; /* paths */
};

void search_init(struct file_search *search, const struct wanted_binary *wanted,
		 struct binary_files *files);
/* Marks the chosen files as used, and closes the other matches. */
void search_finish(struct file_search *search);

/* Whether no further file could add what is wanted. The tries below then do nothing. */
bool search_is_complete(const struct file_search *search);
bool search_lacks_symbols(const struct file_search *search);
/* Whether there is neither a build id nor an earlier match to check a file against. */
bool search_is_unverified(const struct file_search *search);

/* True only the first time for each path, and only while the search is not complete. */
bool search_first_visit(struct file_search *search, const char *path);

/* In an unverified search, a file is refused for the `refusal`, unless that is WARN_NONE. */
void search_try(struct file_search *search, const char *path, enum warning_kind refusal);
/* With no refusal, at path_inside(root, path). */
void search_try_inside(struct file_search *search, const char *root, const char *path);
/* As search_try, for a file that is already open, which is taken over. */
void search_try_file(struct file_search *search, struct elf_file *file, enum warning_kind refusal);
/* For the target of a debug link, which the CRC identifies where build ids cannot. */
void search_try_linked(struct file_search *search, const char *path, uint32_t crc);
