/* Comparing a recorded kernel with the one that is running. */
#pragma once

#include "symbolize/kernel/request.h"

/* A fact that is unknown on either side counts as different. */
struct kernel_comparison {
	bool ids_are_known;
	bool same_id;
	bool same_release;
	bool same_hostname;
};

/* Of size 0 if /sys/kernel/notes has none. */
struct build_id running_kernel_build_id(void);
struct kernel_comparison compare_with_running_kernel(const struct recorded_kernel *recorded);
/* Whether the recording was made on this host under the running kernel, as far as can be told. */
bool kernel_is_running_here(const struct recorded_kernel *recorded);
