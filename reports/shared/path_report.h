/*
 * The reports that find a pattern in each stack and rank a short path from there: split, callers
 * and owners. They differ only in how they choose that path.
 */
#pragma once

#include "query/breakdown.h"
#include "reports/report.h"

struct path_words {
	const char *title;     /* which the pattern completes */
	const char *column;    /* the title of the paths */
	const char *separator; /* between the frames of a path */
};

/* The request's --depth completes the breakdown, and so does its pattern if there is no match. */
struct report *path_report_create(struct request *request, const struct path_words *words,
				  struct breakdown breakdown, struct error *err);
