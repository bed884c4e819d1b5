/* Whether a stack reaches a true root, and if not, why. */
#pragma once

#include <stdbool.h>

/* Snapshots store these numbers, so new ones go at the end. */
enum truncation {
	TRUNCATION_NONE, /* the stack is whole */
	TRUNCATION_COPY_TOO_SMALL,
	TRUNCATION_MISSING_BINARY,
	TRUNCATION_NO_CFI, /* none for the address, or rules that lead nowhere */
	/* Neither whole nor broken: no callers were recorded, or the file cannot tell a root. */
	TRUNCATION_UNKNOWN,
	TRUNCATION_DEPTH_LIMIT, /* the kernel's, for chains that it walks */
	TRUNCATION_NO_FRAME_POINTER,
	TRUNCATION_IN_JIT,	 /* generated code with neither frame pointers nor unwind data */
	TRUNCATION_LBR_OVERFLOW, /* the hardware keeps only the latest calls */
	TRUNCATION_ON_DEVICE,	 /* simpleperf's unwinder stopped */
	TRUNCATION_EXEC_OR_EXIT, /* the process had no user stack at that moment */
	TRUNCATION_NOT_COPIED,	 /* the callers are where no size of copy would reach */
	TRUNCATION_KERNEL_ONLY,	 /* the event leaves user callers out */
	TRUNCATION_IN_KERNEL,	 /* the kernel's unwinder stopped in a kernel thread */
	TRUNCATION_IN_INPUT,	 /* text with no word of how it was recorded */
	TRUNCATION_NO_MAP,	 /* the recording lacks the map of the code that ran */
	TRUNCATION_COUNT,
};

/* The default of the sysctl kernel.perf_event_max_stack. */
enum { DEFAULT_MAX_STACK = 127 };

static inline bool truncation_is_broken(enum truncation truncation)
{
	return truncation != TRUNCATION_NONE && truncation != TRUNCATION_UNKNOWN;
}
