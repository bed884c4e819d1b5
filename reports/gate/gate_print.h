/* A gate's verdicts, for people. */
#pragma once

#include "reports/format/table.h"
#include "reports/gate/verdicts.h"

/* In any format but JSON. */
void gate_print(const struct gate *gate, const struct view *view);

/* One sentence on a check's result. The caller frees it. */
char *gate_describe_check(const struct judged_rule *judged, const struct check *check);
/* The checks of a rule that did not pass, and what is to blame. */
void gate_print_details(const struct gate *gate, const struct judged_rule *judged,
			const struct view *view);
