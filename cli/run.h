/* The way of a report from its command line to its output. */
#pragma once

#include "cli/command.h"

/* All the way, errors and warnings included. */
enum exit_code run_report(struct invocation *invocation);
/* The same for a report that the caller has created and prepared. Destroys it. */
enum exit_code run_created_report(struct invocation *invocation, struct report *report);

/* Only as far as its conclusion and its warnings. Gives the number of samples that it read. */
bool run_report_unprinted(struct invocation *invocation, uint64_t *samples, struct error *err);

enum exit_code exit_code_of(const struct report *report);
