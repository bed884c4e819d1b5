/* Every sample, in order of time. Its text is that of `perf script`, which many viewers read. */
#pragma once

#include "reports/report.h"

report_creator samples_create;
