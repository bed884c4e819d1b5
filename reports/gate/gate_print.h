/* A gate's verdicts, for people and for the tools of CI. Write errors stay in the FILE. */
#pragma once

#include "reports/format/table.h"
#include "reports/gate/gate.h"

/* What GitHub takes from one step. */
enum { STEP_SUMMARY_MAX_BYTES = 1 << 20 };

void gate_print(const struct gate *gate, const struct view *view);
void gate_write_json(const struct gate *gate, FILE *out);
void gate_write_junit(const struct gate *gate, FILE *out);
/* For github-action-benchmark's customSmallerIsBetter. */
void gate_write_benchmark(const struct gate *gate, FILE *out);
/* Markdown of at most `room` bytes. False if some had to be left out, which it then says. */
bool gate_write_summary(const struct gate *gate, FILE *out, size_t room);

/* One sentence on a check's result. The caller frees it. */
char *gate_describe_check(const struct gate *gate, const struct check *check);
/* The checks of a rule that did not pass, and its reasons. */
void gate_print_details(const struct gate *gate, const struct judged_rule *judged,
			const struct view *view);
