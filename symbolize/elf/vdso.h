/* The vDSO has no file: the running kernel maps its own into every process, this one too. */
#pragma once

#include "symbolize/elf/elf_file.h"

#define VDSO_PATH "[vdso]"

/* A copy of this process's, with VDSO_PATH for a path. NULL if it has none. */
struct elf_file *vdso_open_own(void);
