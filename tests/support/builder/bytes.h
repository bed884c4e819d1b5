/* Building binary data in a chosen byte order. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

struct bytes {
	struct buffer buffer;
	bool big_endian;
};

#define AUTO_BYTES __attribute__((cleanup(bytes_deinit)))
void bytes_deinit(struct bytes *bytes);

/* The width is in bytes, at most 8. */
void put_uint(struct bytes *to, uint64_t value, size_t width);
void put_u16(struct bytes *to, uint64_t value);
void put_u32(struct bytes *to, uint64_t value);
void put_u64(struct bytes *to, uint64_t value);
void put_bytes(struct bytes *to, const struct bytes *from);
void put_zeros(struct bytes *to, size_t count);
/* Zeros, up to the next multiple of the alignment. */
void put_padding(struct bytes *to, size_t alignment);
/* The text, and at least one NUL, in a multiple of `unit` bytes. */
void put_text(struct bytes *to, const char *text, size_t unit);
/* perf's string: a u32 length, then the text padded to that. */
void put_string(struct bytes *to, const char *text);
/* Of a record. Above 64 KiB, the size's high half takes the place of misc, as in simpleperf. */
void put_header(struct bytes *to, uint32_t type, uint16_t misc, size_t body_size);

/* Protocol buffer fields. As in proto3, a zero is left out. */
void put_number_field(struct bytes *to, unsigned field, uint64_t value);
void put_bytes_field(struct bytes *to, unsigned field, const void *data, size_t size);
