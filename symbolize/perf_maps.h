/* Finds the perf map that names a process's code, even if the process knew itself by another pid.
 */
#pragma once

#include "base/map.h"
#include "ingest/processes.h"
#include "ingest/raw_sample.h"
#include "symbolize/location.h"

/* Each worker has its own. Start zeroed but for the first two fields. */
struct perf_maps {
	struct symbolizer *symbolizer;
	struct processes *processes;
	bool is_listed;
	struct map has_map_by_pid;
	int32_t lately_absent[1024]; /* pids; there may be too many to keep them all */
	ARRAY(int32_t) pids_in_symfs;
};

void perf_maps_deinit(struct perf_maps *maps);

/* Whether there is a map under this pid, or in the container where it still runs. */
bool perf_maps_has_own(struct perf_maps *maps, int32_t pid);
/* Whether the symfs has maps, which might be those of a container that is gone. */
bool perf_maps_has_candidates(struct perf_maps *maps);

/* `pid` owns the address. The location has no symbol if no map names it. */
struct location perf_maps_locate(struct perf_maps *maps, const struct raw_sample *sample,
				 const struct address_space *space, int32_t pid, uint64_t address);
