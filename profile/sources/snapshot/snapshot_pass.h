/* A pass over the samples of a snapshot. */
#pragma once

#include "profile/sources/snapshot/names.h"
#include "profile/sources/snapshot/section.h"

struct snapshot_reading {
	const struct profile *profile;
	int fd;
	struct names names;
	ARRAY(struct section) chunks; /* by their first times, then as in the file */
	/* The lowest offset of a chunk that a pass has found damaged; UINT64_MAX for none. */
	_Atomic uint64_t first_damaged;
};

/* A damaged chunk costs only its own samples. */
bool snapshot_reading_run(struct snapshot_reading *reading, struct pass *pass, struct error *err);
