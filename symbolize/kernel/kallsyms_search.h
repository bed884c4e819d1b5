/* Chooses the kallsyms text that belongs to a recording. */
#pragma once

#include "symbolize/kernel/kallsyms.h"
#include "symbolize/kernel/request.h"

/* Zeroed when there is none. */
struct chosen_kallsyms {
	struct kallsyms table; /* borrowed from the binary store */
	const char *path;      /* belongs to the request's attempts */
	size_t attempt;
	uint64_t shift; /* from its addresses to the recorded ones; not 0 for another boot */
	bool was_given;
	bool matches_by_address_range; /* the running kernel's, which starts and ends as recorded */
	bool is_unanchored;	       /* it may be of another boot, and nothing can show it */
};

struct chosen_kallsyms kallsyms_search(const struct kernel_request *request);

#define KALLSYMS_IN_SYMFS "kallsyms"
/* A file name for one kernel and boot, tried before KALLSYMS_IN_SYMFS. The caller frees it. */
char *kernel_kallsyms_name(const struct recorded_kernel *recorded);
