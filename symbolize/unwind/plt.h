/* PLT stubs, for which only GNU ld on x86 writes CFI. */
#pragma once

#include "symbolize/unwind/code.h"
#include "symbolize/unwind/rule.h"

/* For an interrupted instruction: stubs make no calls. False outside the file's PLT sections. */
bool plt_find_rule(const struct elf_file *file, const struct code *code, uint64_t elf_vaddr,
		   struct unwind_rule *rule);
