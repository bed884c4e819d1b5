/* Duration and cost by the name of a range, and what slow ranges spend more on. */
#pragma once

#include "reports/report.h"

report_creator spans_create;
