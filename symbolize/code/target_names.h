/* Names for what a binary's instructions call or jump to. */
#pragma once

#include "base/map.h"
#include "symbolize/code/function_code.h"
#include "symbolize/code/instruction.h"

/* Keeps what one image's functions share. A zeroed one is ready. */
struct target_names {
	const struct elf_file *got_file;
	string_list in_got;	 /* the raw names in the global offset table of that file */
	struct map name_by_slot; /* an index among those, plus one */
};

void target_names_deinit(struct target_names *names);

/* Such as "malloc@plt" or "parse.cold+0x1c". The caller frees it. NULL within the function. */
char *target_name(struct target_names *names, const struct function_code *code,
		  const struct instruction *instruction);
