/* The functions of Capstone that are used, loaded when the first instruction is decoded. */
#pragma once

#include <capstone.h>

#include "base/error.h"

struct capstone_library {
	typeof(cs_open) *open;
	typeof(cs_close) *close;
	typeof(cs_option) *option;
	typeof(cs_malloc) *malloc;
	typeof(cs_free) *free;
	typeof(cs_disasm_iter) *disasm_iter;
	typeof(cs_regs_access) *regs_access;
};

/* Safe from any thread. */
const struct capstone_library *capstone_library_get(struct error *err);
