/*
 * What compilers, linkers and recorders append to a name. Each function takes its kind of suffix
 * off the end of the name, and says whether there was one. They are listed from the outermost
 * inward.
 */
#pragma once

#include "symbolize/names/slice.h"

/* " [ext4]" */
bool suffix_take_module(struct slice *name);
/* "@plt", unless that is the whole name */
bool suffix_take_plt(struct slice *name);
/* "@@GLIBC_2.14" */
bool suffix_take_version(struct slice *name);
/* Any number of " [clone .cold]" or " (.cold)", or of ".cold", ".isra.0" and the like. */
bool suffix_take_clones(struct slice *name);
/* "$" and 32 hex digits, which LLVM gives to local functions under control-flow integrity */
bool suffix_take_unit_hash(struct slice *name);
/* "::h" and 16 hex digits, where a Rust symbol was demangled as C++ */
bool suffix_take_rust_hash(struct slice *name);
