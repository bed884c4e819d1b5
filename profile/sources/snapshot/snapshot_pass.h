/* A pass over the samples of a snapshot. */
#pragma once

#include "profile/sources/snapshot/names.h"
#include "profile/sources/snapshot/section.h"

typedef ARRAY(struct section) chunk_list;

struct snapshot_reading {
	const struct profile *profile;
	int fd;
	uint32_t version;
	/* Format 1 left the ends of waits out of a chunk's times, and gave BPF's their end. */
	bool has_waits_of_format_1;
	struct snapshot_names names;
	chunk_list chunks; /* of one run, borrowed; by their first times, then as in the file */
	/* The lowest offset of a chunk that a pass has found damaged; UINT64_MAX for none. */
	_Atomic uint64_t first_damaged;
};

/* A damaged chunk costs only its own samples. */
bool snapshot_reading_run(struct snapshot_reading *reading, struct pass *pass, struct error *err);
