/*
 * When a test that goes on collecting runs may look at them. Each look is another chance of a wrong
 * verdict, so the looks share the error rate between them (Bonferroni).
 */
#pragma once

#include <stddef.h>

/* The runs a side at the look after `runs`: 6, 12, 24 and so on, and last `max_runs`. */
size_t looks_next(size_t runs, size_t max_runs);

/* The error rate of a planned look. */
double looks_level(double alpha, size_t max_runs);
/* What is left for a last look that comes early, after `taken` planned ones. */
double looks_level_of_last(double alpha, size_t max_runs, size_t taken);
