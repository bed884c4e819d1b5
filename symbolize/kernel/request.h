/* What the searches for kallsyms and for a vmlinux both work from, and report to. */
#pragma once

#include "symbolize/kernel/kernel.h"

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
