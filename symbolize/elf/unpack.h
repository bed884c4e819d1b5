/* ELF files that are compressed whole: kernel modules, and the MiniDebugInfo section. */
#pragma once

#include "symbolize/elf/file_image.h"

/* Whether the bytes begin as xz, zstd or gzip data does. */
bool is_packed(const uint8_t *bytes, size_t size);
/* For bytes that are packed. Gives up early when what comes out is no ELF file. */
bool unpack_elf(const uint8_t *bytes, size_t size, struct file_image *image, struct error *err);
