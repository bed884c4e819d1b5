/* LLVM's C++ demangler, which reads what clang 18 and later write. A build may lack it. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

bool llvm_demangler_is_present(void);
/*
 * Appends the name in LLVM's spelling. False, with nothing appended, if the symbol is not
 * understood or would take too much time, memory or stack.
 */
bool llvm_demangle(const char *mangled, struct buffer *name);
