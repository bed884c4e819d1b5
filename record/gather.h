/* Puts the files that named a recording where the finder will look for them in a binary_cache. */
#pragma once

#include "base/interner.h"
#include "record/cache_folder.h"
#include "symbolize/symbolizer.h"

struct gathered_file {
	const char *path; /* in the cache */
	const char *source;
	uint64_t size;
	bool is_new;
};

struct gathering {
	const char *root;
	struct cache_folder folder;
	struct buffer id_list;	  /* the text of build_id_list */
	struct interner id_lines; /* its lines */
	struct interner paths;	  /* of the files, by index */
	ARRAY(struct gathered_file) files;
	struct warnings warnings; /* of files that were found and had to be left out */
	bool has_failed;
	struct error error;
	struct arena arena;
};

/* The folder must exist, and its path is borrowed. Deinit it also after a failure. */
bool gathering_init(struct gathering *gathering, const char *root, struct error *err);
void gathering_deinit(struct gathering *gathering);

/* Adds the files of every binary that counted samples have hit. Not while workers run. */
void gathering_add(struct gathering *gathering, struct symbolizer *symbolizer);
/* False if anything could not be written. */
bool gathering_finish(struct gathering *gathering, struct error *err);
