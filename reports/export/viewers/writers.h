/* Each may add to the report's warnings. Write errors stay in the FILE. */
#pragma once

#include "reports/export/stack_log.h"

void pprof_write(struct stack_report *source, FILE *out);
/* These two need the log's moments, and use them up. */
void speedscope_write(struct stack_report *source, FILE *out);
void firefox_write(struct stack_report *source, FILE *out);
