/* Whose code causes the time in a library function. */
#pragma once

#include "reports/report.h"

report_creator owners_create;
