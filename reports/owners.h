/* Whose code causes the time in a library function. */
#pragma once

#include "query/breakdown.h"
#include "reports/report.h"

/* By the request's --skip and the other options of `owners`, where it has them. */
bool owners_breakdown(struct request *request, const char *pattern, struct breakdown *breakdown,
		      struct error *err);

report_creator owners_create;
