/* A pprof file in memory, with its tables found. Their entries may stand in any order. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"
#include "base/protobuf.h"
#include "ingest/input.h"
#include "profile/sources/pprof/pprof_fields.h"

typedef ARRAY(struct cursor) pprof_messages;

/* Messages that others refer to by the id in their first field. */
struct pprof_table {
	pprof_messages entries;
	struct map index_plus_one; /* by id */
};

struct pprof_file {
	struct buffer bytes;
	string_list strings;
	pprof_messages sample_types;
	struct pprof_table mappings;
	struct pprof_table locations;
	struct pprof_table functions;
	uint64_t default_type; /* a string, or 0 */
	uint64_t duration;
	bool is_malformed; /* set by whoever meets a fault */
	struct arena arena;
};

/* The format has no magic number, so this goes by the numbers and types of the first fields. */
bool pprof_recognizes(const uint8_t *head, size_t size);
/* Whether it starts as the files of `perfsift export` do. */
bool pprof_is_own_export(const uint8_t *head, size_t size);

/* Starts zeroed. Deinit it also after a failure. */
bool pprof_file_read(struct pprof_file *file, struct input *input, struct error *err);
void pprof_file_deinit(struct pprof_file *file);

enum { PPROF_NUMBERS = 8 };

/* The integer fields of a message by number, as far as any are needed. */
struct pprof_numbers {
	uint64_t of[PPROF_NUMBERS];
};

/* These three mark the file as malformed if it is, and give zeros, "" or SIZE_MAX. */
struct pprof_numbers pprof_numbers_of(struct pprof_file *file, struct cursor message);
const char *pprof_string(struct pprof_file *file, uint64_t index);
size_t pprof_find(struct pprof_file *file, const struct pprof_table *table, uint64_t id);
