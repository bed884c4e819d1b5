/* What a source file's path says about its code. */
#pragma once

#include <stdbool.h>

/* Of C, C++ or Rust, or one of the compiler's own headers. */
bool source_is_standard_library(const char *path);
