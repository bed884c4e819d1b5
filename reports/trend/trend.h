/* How the cost of each rule of a gate has gone over a row of commits. */
#pragma once

#include "reports/report.h"

report_creator trend_create;
