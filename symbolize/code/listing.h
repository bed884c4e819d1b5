/* A function's instructions as text. */
#pragma once

#include "base/arena.h"
#include "symbolize/code/decoder.h"
#include "symbolize/code/loops.h"
#include "symbolize/code/target_names.h"

/* Keeps what the listings of one recording share. A zeroed one is ready. */
struct lister {
	struct decoder *decoders[ARCH_ARM + 1];
	struct target_names names;
};

void lister_deinit(struct lister *lister);

/*
 * Appends all of the function's instructions, with their loops and with texts in the arena.
 * `sampled` has a non-zero value for addresses at which one is known to start; decoding that has
 * gone astray resumes there. False if there is no disassembler.
 */
bool lister_list(struct lister *lister, const struct function_code *code, const struct map *sampled,
		 struct arena *arena, listing *instructions, struct error *err);
