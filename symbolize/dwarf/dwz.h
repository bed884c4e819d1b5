/* dwz moves the DWARF that several binaries share into one file, which each of them names. */
#pragma once

#include "symbolize/dwarf/companion.h"
#include "symbolize/dwarf/libdw_handle.h"

/* A zeroed one is empty. */
struct dwz_file {
	struct companion companion;
	struct libdw_handle handle;
	bool is_named; /* by the binary, whether or not it was found */
};

/* Takes only the very file that is named. Stays empty if the binary names none, and on failure. */
bool dwz_file_init(struct dwz_file *dwz, const struct elf_file *binary, struct finder *finder,
		   struct error *err);
void dwz_file_deinit(struct dwz_file *dwz);
