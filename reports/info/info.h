/* What was recorded, by whom and when, and how far the other reports can be trusted. */
#pragma once

#include "reports/report.h"

report_creator info_create;
