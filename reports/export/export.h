/* A profile in the format of another viewer. */
#pragma once

#include "reports/report.h"

enum export_format { EXPORT_PPROF, EXPORT_SPEEDSCOPE, EXPORT_FIREFOX };

/* A little under the longest string that browsers can hold. */
enum { EXPORT_BROWSER_BYTES = 500 * 1000 * 1000 };

/* JSON of more than `browser_bytes` gets a warning before it is written. */
report_creator export_create;

/* Of --to. */
bool export_read_format(const struct args *args, enum export_format *format, struct error *err);

/* Warns of an export that is larger than `browser_bytes`. */
struct report *export_create_with_limit(enum export_format format, uint64_t browser_bytes);
