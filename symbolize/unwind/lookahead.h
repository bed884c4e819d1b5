/* Finds a rule for x86-64 or arm64 code that has no CFI, by following it to its return. */
#pragma once

#include "symbolize/unwind/code.h"
#include "symbolize/unwind/rule.h"

/* For one binary, and one thread at a time. Borrows the code. */
struct lookahead *lookahead_create(const struct code *code);
void lookahead_destroy(struct lookahead *self);

/* The address is that of an instruction that `was_interrupted`, or else the last byte of a call. */
bool lookahead_find_rule(struct lookahead *self, uint64_t elf_vaddr, bool was_interrupted,
			 struct unwind_rule *rule);
