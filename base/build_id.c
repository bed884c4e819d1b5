#include "base/build_id.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

static const char hex_digits[] = "0123456789abcdef";

struct build_id build_id_from_bytes(const void *bytes, size_t size)
{
	const struct build_id unknown = { 0 };
	struct build_id id = { .size = (uint8_t)MIN(size, (size_t)BUILD_ID_MAX) };

	if (id.size)
		memcpy(id.bytes, bytes, id.size);
	return build_id_equal(&id, &unknown) ? unknown : id;
}

bool build_id_parse(const char *text, size_t length, struct build_id *id)
{
	uint8_t bytes[BUILD_ID_MAX] = { 0 };

	if (length > 2 && strncasecmp(text, "0x", 2) == 0) {
		text += 2;
		length -= 2;
	}
	if (!length || length % 2)
		return false;
	for (size_t i = 0; i < length; i++) {
		const char *digit = strchr(hex_digits, tolower((unsigned char)text[i]));
		if (!digit || !*digit)
			return false;
		if (i / 2 < BUILD_ID_MAX)
			bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | (digit - hex_digits));
	}
	*id = build_id_from_bytes(bytes, length / 2);
	return true;
}

struct build_id_text build_id_format(const struct build_id *id)
{
	struct build_id_text text = { 0 };
	for (size_t i = 0; i < id->size; i++) {
		text.hex[2 * i] = hex_digits[id->bytes[i] >> 4];
		text.hex[2 * i + 1] = hex_digits[id->bytes[i] & 15];
	}
	return text;
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return memcmp(a->bytes, b->bytes, BUILD_ID_MAX) == 0;
}
