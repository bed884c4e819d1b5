/* A symbol as simpleperf prints it, which is as LLVM's demangler spells it. */
#pragma once

/* The caller frees it. */
char *simpleperf_demangle(const char *raw);
