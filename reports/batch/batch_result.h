/* What came of a batch, kept after its reports are gone. Its own files are written from this. */
#pragma once

#include <time.h>

#include "base/interner.h"
#include "reports/report.h"

#define BATCH_INDEX "index.html"
#define BATCH_MANIFEST "manifest.txt"
#define BATCH_SUMMARY_CSV "summary.csv"
#define BATCH_SUMMARY_MARKDOWN "summary.md"

enum line_status { LINE_OK, LINE_EMPTY, LINE_CHECK_FAILED, LINE_NO_MATCH, LINE_ERROR };

/* Of one line of the batch file, on one set of recordings. */
struct line_result {
	const char *name;
	const char *command; /* with its arguments */
	enum line_status status;
	const char *file;	/* in the folder; NULL if it failed */
	const char *error;	/* NULL unless it failed */
	const char *first_rows; /* NULL for a file that is not for reading */
	string_list warning_kinds;
	string_list warnings;

	uint64_t samples;
	const char *event; /* NULL if it has no total of one event */
	const char *unit;
	double total;
	bool has_matched;
	double matched;
	double matched_percent;
};

/* A file that was given as a recording. The runs of a snapshot are added up. */
struct batch_input {
	const char *path;
	bool was_read;
	const char *error; /* if it is the one that could not be read */
	uint64_t samples;
	uint64_t duration;
	bool lacks_sample_counts;
	string_list events;
	string_list facts;     /* whole lines of the manifest */
	string_list build_ids; /* "ID  PATH" */
	struct warnings warnings;
};

/* All reports on one recording, or on the sum of several. They share a folder. */
struct batch_part {
	const char *name; /* of its folder under --each; else NULL */
	const char *index_file;
	ARRAY(struct batch_input) inputs;
	ARRAY(struct line_result) lines;
	struct interner texts;
};

/* All is borrowed. */
struct batch_result {
	const char *title;
	const char *command_line;
	time_t started;
	const struct batch_part *parts;
	size_t part_count;
	bool has_subfolders;	  /* one for each part */
	string_list joined_files; /* CSV reports over all parts */
};

const char *line_status_word(enum line_status status);

/* Of a report that has been printed. */
void line_result_take(struct line_result *line, const struct report *report,
		      struct interner *texts);
void line_result_fail(struct line_result *line, const struct error *err, struct interner *texts);

void batch_part_deinit(struct batch_part *part);
