/* Passes or fails a build on its budgets. */
#pragma once

#include "reports/report.h"

report_creator gate_create;
