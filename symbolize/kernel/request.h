/* What the searches for kallsyms and for a vmlinux both work from, and report to. */
#pragma once

#include "symbolize/elf/finder.h"

/* What the recording says of its kernel. Unknown parts are NULL or 0. */
struct recorded_kernel {
	struct build_id build_id;
	enum arch arch;
	const char *release;
	const char *hostname;
	const char *anchor_symbol; /* "_text" or "_stext" */
	uint64_t anchor_address;   /* where that symbol was at run time */
	uint64_t map_end;	   /* of the kernel's own map, which tells kernels apart */
	const char *kallsyms;	   /* embedded text, not NUL-terminated */
	size_t kallsyms_size;
};

struct kernel_options {
	const char *kallsyms; /* paths given by the user, or NULL */
	const char *vmlinux;
	bool needs_debug_info;
};

struct kernel_request {
	struct finder *finder;
	const struct kernel_options *options;
	const struct recorded_kernel *recorded;
	struct binary_files *files;
	struct warnings *warnings;
};

static inline bool has_anchor(const struct recorded_kernel *recorded)
{
	return recorded->anchor_symbol && recorded->anchor_address;
}
