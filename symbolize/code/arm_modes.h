/* Which bytes of an ARM function are ARM instructions, Thumb instructions or data. */
#pragma once

#include "symbolize/code/function_code.h"

enum code_mode { MODE_PLAIN, MODE_THUMB, MODE_DATA };

/*
 * An enum code_mode for each byte of the function, which the caller frees. On x86 all are
 * MODE_PLAIN.
 */
uint8_t *arm_modes_find(const struct function_code *code, size_t size);
