/* Finds the files behind a recorded path, and keeps the story of the search. */
#pragma once

#include "base/array.h"
#include "base/warnings.h"
#include "symbolize/binary_store.h"
#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/symtab.h"

/* Borrowed, and must outlive the finder. */
struct finder_options {
	const char *symfs;    /* a binary_cache or a sysroot, or NULL */
	bool symfs_was_given; /* by the user, rather than found beside the recording */
	string_list symdirs;
	struct binary_store *store; /* or NULL, to share nothing */
};

struct wanted_binary {
	const char *path; /* as recorded */
	struct build_id build_id;
	enum arch arch;	    /* of the recorded kernel; for "[vdso]", of the process */
	bool recorded_here; /* on this host and kernel, as far as can be told */
	/* Inline frames or lines are wanted, so look on past a symbol table. */
	bool needs_debug_info;
	bool offline;		   /* not worth a download */
	uint64_t inode;		   /* of the mapped file, or 0 */
	uint64_t inode_generation; /* tells a new file from the one whose inode it reuses; or 0 */
	int64_t recording_mtime;   /* in seconds; a file written later is not what ran; or 0 */
	string_list other_paths;   /* tried like the recorded path, if there is a build id */
};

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
	char *reason; /* for ATTEMPT_UNREADABLE, and for ATTEMPT_REFUSED without an objection */
	enum warning_kind objection; /* a refusal that the user can do something about */
};

/* Any of the three may be NULL, and they may be one file. */
struct binary_files {
	struct elf_file *runtime; /* has the code, true file offsets and .eh_frame */
	struct elf_file *debug;	  /* has DWARF */
	struct elf_file *symbols; /* has the richest symbol table */
	ARRAY(struct attempt) attempts;
};

struct finder;

struct finder *finder_create(const struct finder_options *options);
void finder_destroy(struct finder *finder);

/* For loading from the files that it finds. It ends with the finder. */
struct binary_lease *finder_lease(struct finder *finder);
/* Text that is equal for finders that look in the same places. The caller frees it. */
char *finder_describe_places(const struct finder *finder);

/*
 * Safe from any thread. Never yields a file of another build. "[vdso]" is a path like any other.
 * A dwz file is found by its id and path with needs_debug_info set, and comes back as `debug`.
 */
void finder_find(struct finder *finder, const struct wanted_binary *wanted,
		 struct binary_files *files);
void binary_files_deinit(struct binary_files *files);
/* Copies the path and the reason, which may be NULL. */
void binary_files_note(struct binary_files *files, const char *path, enum attempt_outcome outcome,
		       const char *reason);
void binary_files_object(struct binary_files *files, const char *path, enum warning_kind objection);
/* For ATTEMPT_REFUSED: why. It borrows from the attempt. */
struct warning attempt_refusal(const struct attempt *attempt);
/* elf_file_release_pages for each file. Worth a call after reading many names. */
void binary_files_release_pages(const struct binary_files *files);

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

/*
 * Where a file without a build id (a JIT map, a dex file) is found: in the symfs, or else at the
 * recorded path if `try_host`. The caller frees the result; NULL if it is nowhere. For a path into
 * an archive, the result may be one too.
 */
char *finder_find_plain(struct finder *finder, const char *recorded_path, bool try_host);
/* The same for the kallsyms text that perf's build-id cache holds for a kernel. */
char *finder_find_cached_kallsyms(struct finder *finder, const struct build_id *kernel);
