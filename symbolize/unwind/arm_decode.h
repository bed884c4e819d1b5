/* What an ARM or Thumb instruction does to the stack and to the flow of control, and no more. */
#pragma once

#include "base/cursor.h"

enum arm_effect {
	ARM_NO_EFFECT,
	ARM_PUSH,	    /* `registers` */
	ARM_POP,	    /* `registers`, which returns if they include pc */
	ARM_ADD_TO_SP,	    /* `amount` */
	ARM_COPY_SP,	    /* the register `target` becomes sp + `amount` */
	ARM_RESTORE_SP,	    /* sp becomes the register `target` + `amount` */
	ARM_ADD_TO_FP,	    /* `amount` to the register `target` */
	ARM_BRANCH,	    /* by `amount` from the instruction's own address */
	ARM_RETURN,	    /* to lr */
	ARM_SKIP_NEXT,	    /* the next `amount` instructions are conditional */
	ARM_JUMP,	    /* to a register's address */
	ARM_OTHER_TRANSFER, /* a call, a jump table, or a change to sp by an unknown amount */
};

struct arm_instruction {
	enum arm_effect effect;
	uint32_t registers; /* a bit for each */
	unsigned target;
	int32_t amount;
};

/* Both read one instruction. A conditional one is taken not to execute. */
struct arm_instruction arm_decode(struct cursor *c);
struct arm_instruction arm_decode_thumb(struct cursor *c);
