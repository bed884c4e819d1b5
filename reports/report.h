/* What all reports have in common. Each is a query, and a way to print what came of it. */
#pragma once

#include "base/buffer.h"
#include "query/engine.h"
#include "query/query.h"
#include "reports/format/json.h"
#include "reports/format/table.h"
#include "reports/format/units.h"

struct report;

struct report_ops {
	/* Optional. Between the reading and the printing; may find that nothing matched. */
	bool (*conclude)(struct report *report, struct error *err);
	/* Optional, for a report that prints as it reads. */
	void (*print)(struct report *report);
	/* Optional. Frees what the kind has added to the struct report that it begins with. */
	void (*deinit)(struct report *report);
	/* For a report without a projection, in place of engine_run. A batch cannot hold it. */
	bool (*read)(struct report *report, const struct engine_options *options,
		     const string_list *paths, struct error *err);
};

/* A report's constructor sets ops and the query's projection. Its caller sets the rest. */
struct report {
	struct query query;
	const struct report_ops *ops;
	const char *command;
	struct view view;
	double per;	       /* units of work that shown costs are divided by; 0 for none */
	bool keeps_parameters; /* text does not shorten names even where that would be safe */
	/* What its pattern or rules matched, for the summary of a batch. */
	bool has_matched;
	struct cost matched;
	bool warns_first;  /* before it is printed, which can take long */
	bool check_failed; /* it is printed, but a check in it has failed */
};

/* The report of a given kind that a query or struct report is the beginning of. */
#define REPORT_OF(type, query_or_report) ((type *)(query_or_report))

/* Zeroed, and `size` bytes long. */
void *report_create(size_t size, const struct report_ops *ops, const struct projection *projection);
void report_destroy(struct report *report);
/* False if the query has failed or nothing matched. */
bool report_conclude(struct report *report, struct error *err);
void report_print(struct report *report);

/* An ERROR_NO_MATCH that suggests near names. */
bool report_no_match(const struct report *report, const struct pattern *pattern, struct error *err);

static inline const struct event_total *report_total(const struct report *report)
{
	return query_result_total(&report->query.result);
}

/* A weight as it is shown: divided by --per. */
double report_shown_cost(const struct report *report, uint64_t weight);
/* "131.25 ms in 525 samples" */
struct cost_text {
	char text[192];
};
struct cost_text report_describe_cost(const struct report *report, struct cost cost);
/* "Time" or "Weight" */
const char *report_cost_title(const char *unit);

/* What follows an event's name: " (off the CPU)", " (on and off the CPU)" or nothing. */
const char *report_waits_note(const struct event_slot *event);
/* Appends ", thread X" and the like. */
void report_describe_selection(const struct selection *selection, struct buffer *line);

/* A title, and a line that states the event, the window and what 100% is. */
void report_print_heading(const struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);

enum { REPORT_JSON_SCHEMA = 1 };

/* Opens the object and writes the keys that every report has. */
struct json report_begin_json(const struct report *report);
/* The same without the event and its total, for a report that covers several events. */
struct json report_begin_bare_json(const struct report *report);
/*
 * "samples" and "weight" (and "cost" under --per) into the open object, or as an object at `key`.
 */
void report_json_cost_fields(const struct report *report, struct json *json, struct cost cost);
void report_json_cost(const struct report *report, struct json *json, const char *key,
		      struct cost cost);
/* Writes the warnings and closes the object. */
void report_end_json(const struct report *report, struct json *json);
void report_json_warnings(struct json *json, const struct warnings *warnings);
