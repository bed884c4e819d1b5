/* The start of a report, as text for the index page. */
#pragma once

#include "reports/report.h"

/* Of a report that has been printed to this file. The caller frees it. */
char *first_rows_of(struct report *report, const char *path);
