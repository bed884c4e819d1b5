#pragma once

/* The instruction sets whose registers and call conventions are known. */
enum arch { ARCH_UNKNOWN, ARCH_X86_64, ARCH_I386, ARCH_ARM64, ARCH_ARM };
