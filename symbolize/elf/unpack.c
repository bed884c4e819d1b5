#include "symbolize/elf/unpack.h"

#include <elf.h>
#include <string.h>

#include "base/decompressor.h"

enum { STEP = 64 << 10 };

static bool is_elf_so_far(const struct buffer *out)
{
	return out->size < SELFMAG || memcmp(out->data, ELFMAG, SELFMAG) == 0;
}

bool is_packed(const uint8_t *bytes, size_t size)
{
	return compression_name(bytes, size) != NULL;
}

bool unpack_elf(const uint8_t *bytes, size_t size, struct file_image *image, struct error *err)
{
	struct decompressor *decompressor = decompressor_create(bytes, size, -1);
	AUTO_BUFFER struct buffer out = { 0 };

	for (ssize_t got = STEP;
	     got == STEP && out.size <= MAX_UNPACKED_SIZE && is_elf_so_far(&out);) {
		got = decompressor_read(decompressor, buffer_reserve(&out, STEP), STEP, err);
		out.size += (size_t)got;
	}
	bool complete = decompressor_damage(decompressor) == COMPRESSION_INTACT;
	decompressor_destroy(decompressor);

	if (!is_elf_so_far(&out))
		return error_set(err, ERROR_UNSUPPORTED, "not an ELF file");
	if (out.size > MAX_UNPACKED_SIZE)
		return error_set(err, ERROR_UNSUPPORTED,
				 "unpacks to more than the limit of %zu bytes", MAX_UNPACKED_SIZE);
	if (!complete)
		return error_set(err, ERROR_CORRUPT, "the %s data is damaged or cut short",
				 compression_name(bytes, size));
	*image = file_image_from_buffer(&out);
	return true;
}
