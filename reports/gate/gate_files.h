/* A gate's verdicts, for the tools of CI. Write errors stay in the FILE. */
#pragma once

#include "reports/gate/verdicts.h"

void gate_write_json(const struct gate *gate, FILE *out);
void gate_write_junit(const struct gate *gate, FILE *out);
/* For github-action-benchmark's customSmallerIsBetter. */
void gate_write_benchmark(const struct gate *gate, FILE *out);
/* Markdown of at most `room` bytes. False if some had to be left out, which it then says. */
bool gate_write_summary(const struct gate *gate, FILE *out, size_t room);
