/* Keeps many tests from raising more false alarms than one. Results are in the order of `p`. */
#pragma once

#include <stddef.h>

/*
 * Holm: the level that each p must be below, so that the chance of any false alarm is at most
 * `alpha`. The caller frees the array.
 */
double *holm_levels(const double *p, size_t count, double alpha);

/*
 * Benjamini-Hochberg: of all tests with a q below some rate, that share is expected to be false
 * alarms at most. The caller frees the array.
 */
double *benjamini_hochberg(const double *p, size_t count);
