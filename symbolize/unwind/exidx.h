/* The unwind tables of 32-bit ARM's exception handling ABI: .ARM.exidx and .ARM.extab. */
#pragma once

#include "symbolize/unwind/code.h"
#include "symbolize/unwind/rule.h"

/* An entry covers whole functions, but its rule holds only between prologue and epilogue. */
struct exidx_entry {
	uint64_t start;
	uint64_t end;
	struct unwind_rule rule; /* RULE_UNKNOWN where the table says that it cannot unwind */
};

/* Where no entry covers the address, the result is an unknown rule for the whole gap. */
void exidx_find(const struct code *code, uint64_t elf_vaddr, struct exidx_entry *entry);
