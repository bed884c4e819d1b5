/*
 * Rewrites a name from LLVM's demangler as libiberty would spell it. One pattern then finds a
 * function whichever of the two read it, and `diff` pairs builds from before and after clang 18.
 */
#pragma once

#include "base/buffer.h"

/* Appends to `into`. */
void respell_as_libiberty(const char *name, struct buffer *into);
