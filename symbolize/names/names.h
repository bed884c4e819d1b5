/* Turns a symbol into the names that people read. Safe from any thread. */
#pragma once

#include "symbolize/frame.h"

/* A symbol stays mangled if it, or its demangled form, exceeds these lengths. */
enum { NAME_MANGLED_MAX = 8 << 10, NAME_DEMANGLED_MAX = 128 << 10 };

/*
 * The full name, with parameters: C++ and Rust demangled (Rust without its hash or .llvm.N),
 * simpleperf's "__dl_" turned into "[linker]", "@plt" kept, anything else unchanged.
 * The caller frees it. The worst symbols need 2 MiB of stack.
 */
char *name_demangle(const char *raw);

/*
 * A full name without return type, parameter lists, qualifiers, ABI tags, clone suffix, symbol
 * version or kernel module. The caller frees it.
 */
char *name_qualify(const char *full);
/* Skips a leading "[linker]", "virtual thunk to " or the like, if there is one. */
const char *name_skip_special_prefix(const char *name);

/*
 * What stays the same across builds: the name without .llvm.N, .cold, .isra.N, .part.N and the
 * like, Rust hashes, lambda numbers, and a script's lines and compiler tiers. The caller frees it.
 */
char *name_stabilize(const char *name);
/* The same for a frame's shown name, which for Rust is also the same in both manglings. */
char *name_stabilize_frame(const struct frame *frame);
