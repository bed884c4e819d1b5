/* Folded stacks, for flame graph tools: a sorted line for each distinct stack. */
#pragma once

#include "reports/report.h"

report_creator fold_create;
