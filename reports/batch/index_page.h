/* The front page of a batch's folder. It has no script, and needs no network. */
#pragma once

#include "reports/batch/batch_result.h"

void index_page_print(const struct batch_result *result, FILE *out);
