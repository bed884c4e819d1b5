/*
 * The native half of the Python module simpleperf_report_lib. It hands over samples in batches, and
 * each distinct text, mapping, frame and call chain only once, so that Python makes few objects.
 * Only the package that ships with this library may call these: they change without notice.
 */
#pragma once

#include "lib/simpleperf/types.h"

#pragma GCC visibility push(default)

/* For one thread at a time. A function that returns false leaves its reason in the reader. */
struct simpleperf_reader;

struct simpleperf_reader *perfsift_simpleperf_create(void);
void perfsift_simpleperf_destroy(struct simpleperf_reader *reader);
const char *perfsift_simpleperf_error(const struct simpleperf_reader *reader);

/* Takes a recording of simpleperf or perf, or simpleperf's protobuf trace. Call it once. */
bool perfsift_simpleperf_open(struct simpleperf_reader *reader, const char *path,
			      struct simpleperf_description *description);
/* Copies the options. It precedes all that follows, and may be repeated until the first read. */
bool perfsift_simpleperf_configure(struct simpleperf_reader *reader,
				   const struct simpleperf_options *options);
bool perfsift_simpleperf_read(struct simpleperf_reader *reader, struct simpleperf_sample *samples,
			      size_t capacity, struct simpleperf_batch *batch);

/* These give lists of texts, with numbers in decimal. */

/* The pid and the name; empty for a thread that is unknown at that version. */
void perfsift_simpleperf_thread(struct simpleperf_reader *reader, int32_t tid, uint64_t version,
				struct simpleperf_bytes *list);
/* A start, a length and a name for each. */
bool perfsift_simpleperf_symbols(struct simpleperf_reader *reader, const char *path,
				 struct simpleperf_bytes *list);
bool perfsift_simpleperf_warnings(struct simpleperf_reader *reader, struct simpleperf_bytes *list);

#pragma GCC visibility pop
