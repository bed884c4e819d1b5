/* What `binaries` has found, and the ways to write it. */
#pragma once

#include "reports/binaries/expectation.h"
#include "reports/report.h"

struct binaries {
	struct report report;
	struct binary_list list;
	ARRAY(struct expectation) expectations;
};

void binaries_print(const struct binaries *self);
