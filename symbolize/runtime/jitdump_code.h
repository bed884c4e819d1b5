/* The machine code and the source lines of one function in a jitdump, read when they are asked for.
 */
#pragma once

#include "base/arch.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"

struct jit_line {
	uint64_t offset; /* in the code */
	const char *file;
	uint32_t line;
};

/* A zeroed one holds nothing. */
struct jit_function {
	enum arch arch;
	uint64_t loaded_at; /* on the dump's clock */
	const uint8_t *bytes;
	uint64_t size;
	ARRAY(struct jit_line) lines; /* by offset */
	struct buffer load_record;
	struct buffer line_record;
};

/* `record` is that of a struct jit_code. Deinit the function also after a failure. */
bool jit_function_read(struct jit_function *function, const char *path, uint64_t record,
		       struct error *err);
/* The same from a dump in memory, into which it keeps no pointer. */
bool jit_function_parse(struct jit_function *function, const void *dump, size_t size,
			uint64_t record, struct error *err);
void jit_function_deinit(struct jit_function *function);

/* NULL if the runtime gave none for the offset. */
const struct jit_line *jit_function_line(const struct jit_function *function, uint64_t offset);
