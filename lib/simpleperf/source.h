/* A kind of file that the reader can take samples from. */
#pragma once

#include "base/error.h"
#include "base/warnings.h"
#include "lib/simpleperf/tables.h"
#include "symbolize/runtime/runtime.h"

/* What simpleperf calls a thread, binary or function that has no name. */
#define SIMPLEPERF_UNKNOWN "unknown"

/* What becomes a struct simpleperf_description. */
struct source_description {
	const char *arch;
	const char *clock;
	struct buffer command;
	struct buffer meta_info;
	struct buffer events;
	struct buffer build_ids;
	struct simpleperf_description numbers; /* its lists are left empty */
};

/* The reader's copy of the options, with the mapping files read. */
struct source_settings {
	struct simpleperf_options options;
	struct proguard *proguard; /* or NULL */
};

enum source_step { SOURCE_SAMPLE, SOURCE_END, SOURCE_FAILED };

/* Each kind's own struct begins with this. */
struct simpleperf_source {
	void (*describe)(struct simpleperf_source *source, struct source_description *description);
	/* Borrows the settings until the next such call. */
	void (*configure)(struct simpleperf_source *source, const struct source_settings *settings);
	enum source_step (*next)(struct simpleperf_source *source, struct simpleperf_sample *sample,
				 struct error *err);
	/* These two append what reader.h describes. */
	void (*find_thread)(struct simpleperf_source *source, int32_t tid, uint64_t version,
			    struct buffer *list);
	void (*list_symbols)(struct simpleperf_source *source, const char *path,
			     struct buffer *list);
	void (*add_warnings)(struct simpleperf_source *source, struct warnings *warnings);
	void (*destroy)(struct simpleperf_source *source);
};
