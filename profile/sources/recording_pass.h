/* A pass over a recording: shares its blocks out among workers, who resolve and deliver them. */
#pragma once

#include "ingest/recording.h"
#include "profile/profile.h"

struct recording_reading {
	struct recording *recording;
	struct symbolizer *symbolizer;
	struct progress *progress;
	_Atomic uint64_t malformed; /* samples that the last counting pass could not decode */
	struct worker_thread *kernel_loader; /* or NULL */
};

/* Its symbols may still be loading after an index or a preview. */
void recording_reading_await_kernel(struct recording_reading *reading);

bool recording_reading_index(struct recording_reading *reading, uint64_t keep_last,
			     unsigned workers, struct error *err);
bool recording_reading_run(struct recording_reading *reading, struct pass *pass, struct error *err);
