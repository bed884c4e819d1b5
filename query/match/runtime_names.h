/* What the lists of set_members.c cannot say about the names of language runtimes. */
#pragma once

#include <stdbool.h>

/* The sets that hold one of HotSpot's stubs or a function of Python's library, as bits; or 0. */
unsigned runtime_sets_of_label(const char *name);
/* Tells io.netty.Buffer.read from Go's io.discard.Write. */
bool runtime_name_is_java(const char *name);
