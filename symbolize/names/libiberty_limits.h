/*
 * libiberty's C++ demangler can be stopped only when it prints. A short crafted symbol can make it
 * run for hours, or overflow the stack, before it prints anything.
 */
#pragma once

#include <stdbool.h>

/* Estimates time and stack from the symbol's text by upper bounds, so it errs toward false. */
bool libiberty_is_safe_on(const char *mangled);
