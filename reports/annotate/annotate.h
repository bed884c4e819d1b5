/* The cost of each source line and instruction of the functions that match. */
#pragma once

#include "reports/report.h"

report_creator annotate_create;
