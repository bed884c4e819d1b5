/* The way of a report from its command line to its output. */
#pragma once

#include "cli/command.h"

/* Gives a report that the command has created its frames, its query's settings and its view. */
void report_connect(struct report *report, const struct invocation *invocation,
		    struct frame_table *frames, FILE *out);

/* Puts a connected report's query to the invocation's recordings. */
bool report_read(struct report *report, const struct invocation *invocation, struct error *err);

/* All the way, errors and warnings included. */
enum exit_code run_report(struct invocation *invocation, report_creator *create);
