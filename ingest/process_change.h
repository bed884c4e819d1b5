/* What a side-band record says has happened to a process or thread. */
#pragma once

#include "ingest/address_space.h"

enum { KERNEL_PID = -1 };

enum process_change_kind { CHANGE_MAP, CHANGE_NAME, CHANGE_EXEC, CHANGE_FORK, CHANGE_EXIT };

struct process_change {
	enum process_change_kind kind;
	int32_t pid;
	int32_t tid;
	uint64_t time; /* 0 when not recorded */
	union {
		struct mapping mapping; /* CHANGE_MAP */
		const char *name;	/* CHANGE_NAME and CHANGE_EXEC; must outlive the model */
		struct {
			int32_t pid;
			int32_t tid;
			bool gives_maps;
			bool is_synthesized; /* for a task that ran before the recording began */
		} parent;		     /* CHANGE_FORK */
	};
};
