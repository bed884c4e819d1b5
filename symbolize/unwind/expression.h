/* DWARF expressions, as far as call frame information may use them. */
#pragma once

#include <elfutils/libdw.h>

#include "symbolize/unwind/state.h"

enum { MAX_EXPRESSION_OPS = 128 };

/*
 * The number left on top: an address, unless the last operation is DW_OP_stack_value. `cfa` is
 * NULL while it is itself being computed. False when the expression is malformed, runs too long,
 * or reads a register that is not known or memory outside the copy.
 */
bool expression_evaluate(const Dwarf_Op *ops, size_t count, const struct registers *registers,
			 struct stack_copy *stack, const uint64_t *cfa, uint64_t *result);
