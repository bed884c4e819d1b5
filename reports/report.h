/* What all reports have in common. Each is a query, and a way to print what came of it. */
#pragma once

#include "base/buffer.h"
#include "query/query.h"
#include "query/run.h"
#include "reports/format/json.h"
#include "reports/format/table.h"
#include "reports/format/units.h"
#include "reports/request.h"

struct report;

/* A further result, for the file that an option names. */
struct report_file {
	const char *option; /* NULL ends a list */
	void (*write)(struct report *report, FILE *out);
	bool appends;
};

/* All are optional. */
struct report_ops {
	/* Between the reading and the printing; may find that nothing matched. */
	bool (*conclude)(struct report *report, struct error *err);
	void (*print)(struct report *report);
	/* Frees what the kind has added to the struct report that it begins with. */
	void (*deinit)(struct report *report);
	/* For a report that reads each recording apart, in place of its projection. */
	bool (*read)(struct report *report, const struct context *context, const string_list *paths,
		     struct error *err);
	const struct report_file *files;
};

enum report_status { REPORT_OK, REPORT_CHECK_FAILED, REPORT_INCONCLUSIVE };

/* Each kind of report begins with this. It is created, connected, read, concluded and printed. */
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
	struct cost matched_broken; /* the part of it in broken stacks */
	bool warns_first;	    /* before it is printed, which can take long */
	bool shows_own_progress;
	enum report_status status;
};

/* The report of a given kind that a query or struct report is the beginning of. */
#define REPORT_OF(type, query_or_report) ((type *)(query_or_report))

/* Each kind has one. It may adjust the request, which it borrows. NULL on failure. */
typedef struct report *report_creator(struct request *request, struct error *err);

/* Zeroed, and `size` bytes long. */
void *report_create(size_t size, const struct report_ops *ops, struct projection projection);
void report_destroy(struct report *report);
/* The report if `ok`. Else it is destroyed, and the result is NULL. */
struct report *report_if(struct report *report, bool ok);

/* Gives it the request's query and rows. The caller has set where and how the view draws. */
void report_connect(struct report *report, const struct request *request, struct context *context,
		    struct view view);
bool report_read(struct report *report, const struct context *context, const string_list *paths,
		 struct error *err);
/* False if the query has failed or nothing matched. */
bool report_conclude(struct report *report, struct error *err);
/* False if `print` has failed the query's result. Write errors stay in the FILE. */
bool report_print(struct report *report, struct error *err);

/* An ERROR_NO_MATCH that suggests near names. */
bool report_no_match(const struct report *report, const struct pattern *pattern, struct error *err);

static inline const struct event_total *report_total(const struct report *report)
{
	return query_result_total(&report->query.result);
}

/* The most that could have matched, if every broken stack had lost the callers that match. */
struct cost report_matched_at_most(const struct report *report);

/* A weight as it is shown: divided by --per. */
double report_shown_cost(const struct report *report, uint64_t weight);
/* "131.25 ms in 525 samples", and running and waiting apart if it has both. */
struct cost_text {
	char text[320];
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
/* "waiting" into the open object, if running and waiting are counted together. */
void report_json_waiting(const struct report *report, struct json *json, struct cost cost);
/*
 * "samples" and "weight" (and "cost" under --per) into the open object, or as an object at `key`.
 */
void report_json_cost_fields(const struct report *report, struct json *json, struct cost cost);
void report_json_cost(const struct report *report, struct json *json, const char *key,
		      struct cost cost);
/* Writes the warnings and closes the object. */
void report_end_json(const struct report *report, struct json *json);
void report_json_warnings(struct json *json, const struct warnings *warnings);
void report_json_warning_list(struct json *json, const char *key, const struct warnings *warnings);
