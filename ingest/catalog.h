/* The binaries that a recording mentions, and what it says about each. */
#pragma once

#include <pthread.h>
#include <string.h>

#include "base/build_id.h"
#include "base/interner.h"

#define KERNEL_PATH "[kernel.kallsyms]"

enum binary_kind {
	BINARY_FILE,
	BINARY_ANONYMOUS,  /* memory that a process filled with code itself */
	BINARY_SYMBOL_MAP, /* the perf-PID.map that names such code */
	BINARY_KERNEL,
	BINARY_MODULE,
	BINARY_KERNEL_SYMBOL, /* one BPF program or trampoline, announced with its name */
};

struct first_mapping {
	int32_t pid;
	uint64_t start;
	uint64_t end;
};

/* The file or memory behind a mapping. Equal ones are one object, which never changes. */
struct recorded_binary {
	enum binary_kind kind;
	int32_t pid; /* of BINARY_ANONYMOUS */
	const char *path;
	const char *symbol;	  /* of BINARY_KERNEL_SYMBOL */
	struct build_id build_id; /* from the map record; the notes may know one too */
	uint64_t inode;		  /* 0 when unknown */
	uint64_t inode_generation;
	struct first_mapping first_mapping; /* where a BINARY_FILE was first seen */
	bool is_32_bit_vdso;
	uint32_t index; /* dense, from 0 */
};

/* simpleperf's numbering. */
enum embedded_kind {
	EMBEDDED_KERNEL,
	EMBEDDED_MODULE,
	EMBEDDED_ELF,
	EMBEDDED_DEX,
	EMBEDDED_SYMBOL_MAP,
	EMBEDDED_UNKNOWN,
};

struct embedded_symbol {
	uint64_t vaddr;
	uint32_t size;
	const char *name;
};

#define EMBEDDED_NO_OFFSET UINT64_MAX

/* The symbols of a file that had samples, which simpleperf stores in the recording. */
struct embedded_file {
	const char *path;
	enum embedded_kind kind;
	uint64_t min_vaddr;
	uint64_t offset_of_min_vaddr; /* in the file, or for a module in memory */
	ARRAY(struct embedded_symbol) symbols;
	ARRAY(uint64_t) dex_offsets;
};

/* What the recording says of a path, apart from its maps. */
struct path_notes {
	struct build_id build_id;
	const struct embedded_file *embedded; /* or NULL */
};

/* The scanner adds to it while workers read it. Embedded files are added before either starts. */
struct catalog {
	pthread_mutex_t lock;
	struct interner texts;
	ARRAY(struct path_notes) notes; /* by the path's id in texts */
	struct interner binary_keys;
	ARRAY(struct recorded_binary *) binaries;
	ARRAY(struct embedded_file *) embedded_files;
	struct arena arena;
};

void catalog_init(struct catalog *catalog);
void catalog_deinit(struct catalog *catalog);

/* A lasting copy of the text up to its first NUL, shared with equal ones. */
const char *catalog_text(struct catalog *catalog, const void *text, size_t size);

static inline const char *catalog_string(struct catalog *catalog, const char *text)
{
	return catalog_text(catalog, text, strlen(text));
}

/* Its strings must come from catalog_text. The index is filled in. */
const struct recorded_binary *catalog_binary(struct catalog *catalog,
					     struct recorded_binary wanted);

void catalog_note_build_id(struct catalog *catalog, const char *path, struct build_id id);
/* Takes over the file's arrays. */
void catalog_note_embedded(struct catalog *catalog, const struct embedded_file *file);
struct path_notes catalog_notes(struct catalog *catalog, const char *path);
/* NULL past the last one so far. */
const struct recorded_binary *catalog_binary_at(struct catalog *catalog, size_t index);
/* From its map or from the notes; of size 0 if neither has one. */
struct build_id catalog_build_id(struct catalog *catalog, const struct recorded_binary *binary);
