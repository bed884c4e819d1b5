/* Comparing a recorded kernel with the one that is running. */
#pragma once

#include "symbolize/kernel/kernel.h"

/* What either side does not tell is not the same. */
struct likeness {
	bool ids_are_known;
	bool same_id;
	bool same_release;
	bool same_hostname;
};

/* Of size 0 if the kernel does not tell. */
struct build_id running_kernel_build_id(void);
struct likeness running_kernel_likeness(const struct recorded_kernel *recorded);
