/* Building small binaries in the scratch folder, and asking the finder about them. */
#pragma once

#include <string.h>

#include "symbolize/elf/finder.h"
#include "tests/support/scratch.h"

/* Two ids for `build_library`, and the first one's place in a .build-id tree. */
#define ID_A "a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4"
#define ID_B "b1b2b3b4b5b6b7b8b9babbbcbdbebfc0c1c2c3c4"
#define ID_A_LINK ".build-id/a1/a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4"

struct build_id id_of(const char *hex);

/*
 * A library with DWARF, the exported function `shown` and the static one `hidden`. The id may be
 * NULL. Makes the folders on the way, and returns the absolute path.
 */
const char *build_library(const char *name, const char *id);
/* Runs "TOOL FROM TO", such as cp or objcopy, after making the folders. Returns TO's path. */
const char *derive(const char *tool, const char *from, const char *to);
#define STRIP "objcopy --strip-all"
#define KEEP_DEBUG "objcopy --only-keep-debug"

/* According to nm. */
uint64_t address_of(const char *path, const char *symbol);
/* Replaces bytes of a file. */
void patch_file(const char *path, size_t offset, const void *bytes, size_t size);

struct elf_file *open_elf(const char *path);

#define AUTO_FILES __attribute__((cleanup(binary_files_deinit)))
struct binary_files find(struct finder_options options, struct wanted_binary wanted);
/* The path may be NULL, for no file. */
void assert_file(const struct elf_file *file, const char *path);
/* Returns that attempt, which must be the only one at the path. */
const struct attempt *assert_attempt(const struct binary_files *files, const char *path,
				     enum attempt_outcome outcome);
void assert_contains(const char *text, const char *part);

/* One file, and its symbols or else the cause. */
struct loaded {
	struct binary_files files;
	struct symtab *symbols;
	struct error err;
};

#define AUTO_LOADED __attribute__((cleanup(unload)))
struct loaded load(const char *path);
void unload(struct loaded *loaded);
/* "" where there is none. */
const char *name_at(const struct symtab *symbols, uint64_t address);
