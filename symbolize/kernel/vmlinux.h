/* Finds a kernel's ELF image, and where it lay in memory. */
#pragma once

#include "symbolize/kernel/kallsyms_search.h"

/* Zeroed when there is none. */
struct vmlinux {
	const struct symtab *symbols; /* by ELF address */
	uint64_t shift;		      /* from those addresses to the recorded ones */
	bool was_given;
	bool is_unanchored; /* the shift is not known, and taken as 0 */
};

/* Leaves the file in the request. `kallsyms` stands in for an anchor that was not recorded. */
struct vmlinux vmlinux_search(const struct kernel_request *request,
			      const struct chosen_kallsyms *kallsyms);
