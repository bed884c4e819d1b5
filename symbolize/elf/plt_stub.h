/* Recognizes the PLT stubs of GNU ld, gold, lld and mold, and the GOT slot each jumps through. */
#pragma once

#include "base/arch.h"
#include "base/cursor.h"

/* Every stub starts at a multiple of this from the start of its section. */
enum { PLT_STUB_ALIGNMENT = 4 };

struct plt_stub {
	uint64_t start;
	uint64_t slot;
	uint32_t size;
};

/*
 * `code` is little-endian, and runs from `elf_vaddr` to the end of the section. `got` is the
 * address that position-independent i386 code keeps in %ebx. False if no stub starts there.
 */
bool plt_stub_decode(enum arch arch, struct cursor code, uint64_t elf_vaddr, uint64_t got,
		     struct plt_stub *stub);
