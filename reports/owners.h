/* Whose code causes the time in a library function. */
#pragma once

#include "query/breakdown.h"
#include "reports/report.h"

/* By the request's --skip and the other options of `owners`, where it has them. */
bool owners_breakdown(struct request *request, const char *pattern, struct breakdown *breakdown,
		      struct error *err);

/* With such a breakdown: where in a stack its owner is, whether or not it holds the pattern. */
size_t owner_of_leaf(struct classifier *classifier, const struct sample *sample);

/* The functions whose callees are never owners. */
struct pattern *owners_compile_sealed(void);

report_creator owners_create;
