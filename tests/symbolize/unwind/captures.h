/* The captures in fixtures/unwind: a program's registers and stack at each of its instructions. */
#pragma once

#include "symbolize/elf/symtab.h"
#include "tests/symbolize/unwind/process.h"

struct captures {
	const char *folder;
	enum arch arch;
	struct elf_file *program;
	struct symtab *symbols;
	uint64_t bias;
	char *text;
	ARRAY(char *) lines;
};

#define AUTO_CAPTURES __attribute__((cleanup(captures_deinit)))
struct captures captures_read(const char *folder);
void captures_deinit(struct captures *captures);

const char *captures_program_path(const struct captures *captures);
/* A process with the program mapped. */
struct process *captures_start(const struct captures *captures);
/* Gives the process the registers and the stack of one capture. */
void captures_restore(const struct captures *captures, size_t index, struct process *process);

/* The function's name without a compiler's suffix, or "plt". Lasts until the next call. */
const char *captures_name_at(const struct captures *captures, uint64_t runtime_addr,
			     struct buffer *name);
