/* Growing bytes or text. A zeroed buffer is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

struct buffer {
	char *data;
	size_t size;
	size_t capacity;
};

#define AUTO_BUFFER __attribute__((cleanup(buffer_deinit)))
void buffer_deinit(struct buffer *buffer);

/* Reserves `size` more bytes at the end. The caller adds what it wrote to buffer->size. */
char *buffer_reserve(struct buffer *buffer, size_t size) NEVER_NULL;
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_puts(struct buffer *buffer, const char *text);
void buffer_putc(struct buffer *buffer, char byte);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The inverse of cursor_varint. */
static inline void buffer_put_varint(struct buffer *buffer, uint64_t value)
{
	enum { LONGEST = 10 };
	char *at = buffer->capacity - buffer->size >= LONGEST ? buffer->data + buffer->size :
								buffer_reserve(buffer, LONGEST);

	for (; value >= 0x80; value >>= 7)
		*at++ = (char)(value | 0x80);
	*at++ = (char)value;
	buffer->size = (size_t)(at - buffer->data);
}

/* The contents with a NUL after them, until the buffer next changes. */
const char *buffer_text(struct buffer *buffer) NEVER_NULL;
/* The same, but the caller frees it and the buffer is left empty. */
char *buffer_release(struct buffer *buffer) NEVER_NULL;
