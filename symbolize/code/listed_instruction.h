/* An instruction that no longer depends on its decoder or its binary. */
#pragma once

#include "base/array.h"
#include "symbolize/code/instruction.h"

/* Loops that are nested deeper are counted but not drawn. */
enum { LOOP_LANES = 4 };

enum loop_mark { LOOP_NONE, LOOP_HEAD, LOOP_BODY, LOOP_END, LOOP_OF_ONE };

struct listed_instruction {
	uint64_t address;
	uint64_t target;
	const char *text;	 /* NULL if the code was not found */
	const char *target_name; /* or NULL */
	enum flow flow;
	uint8_t size;
	bool is_conditional;
	bool has_target;
	bool is_undecoded;
	uint16_t loop_depth;
	uint8_t loop_marks[LOOP_LANES]; /* enum loop_mark, the innermost loops first */
};

typedef ARRAY(struct listed_instruction) listing;
