/* Finds the files behind a recorded path, and notes every path that it tries. */
#pragma once

#include "symbolize/elf/binary_files.h"
#include "symbolize/elf/wanted_binary.h"

/* Borrowed, and must outlive the finder. */
struct finder_options {
	const char *symfs;    /* a binary_cache or a sysroot, or NULL */
	bool symfs_was_given; /* by the user, rather than found beside the recording */
	string_list symdirs;
	bool keeps_dwz_local;	    /* no DWARF was asked for, so none is downloaded */
	struct binary_store *store; /* or NULL, to share nothing */
};

struct finder;

struct finder *finder_create(const struct finder_options *options);
void finder_destroy(struct finder *finder);

/* For loading from the files that it finds. It ends with the finder. */
struct binary_lease *finder_lease(struct finder *finder);
/* Whether DEBUGINFOD_URLS names any. */
bool finder_has_servers(const struct finder *finder);
bool finder_keeps_dwz_local(const struct finder *finder);
/* Text that is equal for finders that look in the same places. The caller frees it. */
char *finder_describe_places(const struct finder *finder);

/*
 * Safe from any thread. Never yields a file of another build. "[vdso]" is a path like any other.
 * A dwz file is found by its id and path with needs_debug_info set, and comes back as `debug`.
 */
void finder_find(struct finder *finder, const struct wanted_binary *wanted,
		 struct binary_files *files);

/*
 * Where a file without a build id (a JIT map, a dex file) is found: in the symfs, or else at the
 * recorded path if `try_host`. The caller frees the result; NULL if it is nowhere. For a path into
 * an archive, the result may be one too.
 */
char *finder_find_plain(struct finder *finder, const char *recorded_path, bool try_host);
/* The same for the kallsyms text that perf's build-id cache holds for a kernel. */
char *finder_find_cached_kallsyms(struct finder *finder, const struct build_id *kernel);
