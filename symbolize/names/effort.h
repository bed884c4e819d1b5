/*
 * libiberty's C++ demangler can be stopped only when it prints. These are the ways in which a short
 * symbol makes it run for hours, or overflow the stack, without printing.
 */
#pragma once

#include <stdbool.h>

/* Judged from the symbol's text by upper bounds, so it errs toward false. */
bool effort_is_bounded(const char *mangled);
