/*
 * One search for a binary's files. The finder says where to look; this judges what lies there,
 * keeps the story, and picks the richest of the files that match.
 */
#pragma once

#include "base/interner.h"
#include "symbolize/elf/finder.h"

struct match {
	struct elf_file *file;
	size_t attempt;
};

struct search {
	const struct wanted_binary *wanted;
	struct binary_files *files;
	/* The recorded id. Without one, the first file that is accepted supplies its own. */
	struct build_id build_id;
	ARRAY(struct match) matches;
	struct interner tried; /* paths */
};

void search_init(struct search *search, const struct wanted_binary *wanted,
		 struct binary_files *files);
/* Settles the outcomes, and closes the files that lost. */
void search_finish(struct search *search);

/* Whether no further file could add what is wanted. The tries below then do nothing. */
bool search_is_complete(const struct search *search);
bool search_lacks_symbols(const struct search *search);
/* Whether a file would have to be taken on trust, for want of an id and of an earlier match. */
bool search_is_blind(const struct search *search);

/* True only the first time for each path, and only while the search is not complete. */
bool search_claim(struct search *search, const char *path);

/* In a blind search, a file is refused for the `objection`, unless that is WARN_NONE. */
void search_try(struct search *search, const char *path, enum warning_kind objection);
/* With no objection, at path_inside(root, path). */
void search_try_inside(struct search *search, const char *root, const char *path);
/* As search_try, for a file that is already open, which is taken over. */
void search_try_file(struct search *search, struct elf_file *file, enum warning_kind objection);
/* For the target of a debug link, which the CRC identifies where build ids cannot. */
void search_try_linked(struct search *search, const char *path, uint32_t crc);
