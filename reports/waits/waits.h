/* Why threads were not running: where they waited, in what state, and who woke them. */
#pragma once

#include "reports/report.h"

report_creator waits_create;
