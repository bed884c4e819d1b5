/*
 * Servers copy their code to huge pages, and map the copy where the file was. The kernel then
 * reports anonymous memory or a hugetlbfs file, but the code is still the binary's.
 */
#pragma once

#include "ingest/address_space.h"

/*
 * Adjusts a new mapping so that copied code stays under its binary. False if it is such a copy,
 * and is to be left out. `program` is the process's executable, or NULL.
 */
bool text_copy_adjust(const struct address_space *space, const struct recorded_binary *program,
		      struct mapping *mapping);
