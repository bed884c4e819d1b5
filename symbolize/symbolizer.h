/* What all workers share to name one recording's addresses. Safe from any thread. */
#pragma once

#include "base/once.h"
#include "ingest/header.h"
#include "symbolize/binary_store.h"
#include "symbolize/elf/finder.h"
#include "symbolize/frame_table.h"
#include "symbolize/kernel/kernel.h"
#include "symbolize/runtime/runtime.h"

/* Borrowed, and must outlive the symbolizer. */
struct symbol_options {
	const char *symfs; /* NULL: `binary_cache` beside the recording, if there is one */
	string_list symdirs;
	const char *kallsyms;
	const char *vmlinux;
	struct proguard *proguard;
	bool shows_art_frames;
	bool stitches;
};

struct symbolizer {
	struct header *header;
	const struct symbol_options *options;
	struct frame_table *frames;
	bool needs_debug_info; /* for every address */
	bool seeks_debug_files;
	enum nameless_detail unresolved;
	/* Picks functions whose inlined calls are wanted anyway; or NULL. Set between passes. */
	bool (*expands_function)(const struct frame *function);
	bool has_java;
	uint64_t shortages; /* shortage_count when it was created */

	char *symfs;
	struct finder_options finder_options;
	struct finder *finder;
	struct recorded_kernel recorded_kernel;
	bool recorded_here;

	/* Samples that were resolved, and those of them that ran in user code with no map. */
	_Atomic uint64_t resolved_samples;
	_Atomic uint64_t unmapped_samples;

	struct once kernel_once;
	struct kernel *kernel;
	struct warnings kernel_warnings;

	struct build_paths *build_paths;

	struct once java_once;
	struct java_methods *java_methods;

	pthread_mutex_t lock;
	ARRAY(struct image *) images; /* by the binary's index; NULL until it is met */
};

/* The recorded kernel's symbols, which are loaded on first use. */
const struct kernel *symbolizer_kernel(struct symbolizer *symbolizer);
/* False if a binary may have been left out for lack of memory or descriptors. That is for good. */
bool symbolizer_check(const struct symbolizer *symbolizer, struct error *err);
