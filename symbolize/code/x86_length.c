#include "symbolize/code/x86_length.h"

enum { MAX_LENGTH = 15 };

enum opcode_map { MAP_NONE, MAP_0F, MAP_0F38, MAP_0F3A, MAP_HALF_5 = 5, MAP_HALF_6 };

static bool is_among(uint8_t byte, const char *bytes)
{
	return byte && strchr(bytes, byte);
}

/* Reads the rest of a VEX or EVEX prefix. */
static enum opcode_map read_vector_prefix(struct cursor *c, uint8_t first, bool is_64_bit)
{
	uint8_t second = cursor_u8(c);

	/* In 32-bit code these bytes also begin LES, LDS and BOUND. */
	if (!is_64_bit && second < 0xc0)
		return MAP_NONE;
	if (first == 0xc5)
		return MAP_0F;
	cursor_skip(c, first == 0x62 ? 2 : 1);

	unsigned map = second & (first == 0x62 ? 7 : 31);
	return map <= MAP_0F3A || (first == 0x62 && (map == MAP_HALF_5 || map == MAP_HALF_6)) ?
		       map :
		       MAP_NONE;
}

static void skip_modrm(struct cursor *c)
{
	uint8_t modrm = cursor_u8(c);
	unsigned mod = modrm >> 6;
	unsigned base = modrm & 7;

	if (mod == 3)
		return;
	if (base == 4)
		base = cursor_u8(c) & 7;
	cursor_skip(c, mod == 1 ? 1 : mod == 2 || base == 5 ? 4 : 0);
}

size_t x86_plain_length(struct cursor code, bool is_64_bit)
{
	size_t start = code.pos;
	uint8_t first = cursor_u8(&code);
	enum opcode_map map = MAP_NONE;

	while (code.pos - start < MAX_LENGTH &&
	       is_among(first, "\x26\x2e\x36\x3e\x64\x65\x66\xf2\xf3"))
		first = cursor_u8(&code);
	if (is_64_bit && first == 0x67)
		first = cursor_u8(&code);
	if (is_64_bit && (first & 0xf0) == 0x40)
		first = cursor_u8(&code);

	if (is_among(first, "\x62\xc4\xc5"))
		map = read_vector_prefix(&code, first, is_64_bit);
	else if (first == 0x0f)
		map = cursor_accept(&code, "\x38") ? MAP_0F38 :
		      cursor_accept(&code, "\x3a") ? MAP_0F3A :
						     MAP_0F;

	uint8_t opcode = cursor_u8(&code);
	if (map == MAP_NONE ||
	    (first == 0x0f && map == MAP_0F && !is_among(opcode, "\x01\x0d\x18\x1c\x1e\xae\xc7")))
		return 0;
	if (map != MAP_0F || opcode != 0x77)
		skip_modrm(&code);
	if (map == MAP_0F3A ||
	    (map == MAP_0F && is_among(opcode, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6")))
		cursor_skip(&code, 1);
	return code.failed || code.pos - start > MAX_LENGTH ? 0 : code.pos - start;
}
