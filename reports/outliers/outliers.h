/* Which of many recordings, processes or threads differ from the rest, and where. */
#pragma once

#include "reports/report.h"

report_creator outliers_create;
