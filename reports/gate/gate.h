/* Passes or fails a build on its budgets. */
#pragma once

#include "reports/gate/pairs.h"

report_creator gate_create;

/* For a gate that is given commands, before it is read. */
void gate_set_outlets(struct report *report, struct pair_outlets outlets);
