/* What changed between two builds, and whether that is more than noise. */
#pragma once

#include "reports/report.h"

report_creator diff_create;
