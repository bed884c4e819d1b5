#include "symbolize/dwarf/line_checksums.h"

#include <dwarf.h>

/* Every form that a table of folders or files may use takes at least a byte. */
static const uint8_t *take_field(struct cursor *c, uint64_t form, size_t offset_size)
{
	const uint8_t *start = c->data + c->pos;

	switch (form) {
	case DW_FORM_string:
		cursor_string(c);
		break;
	case DW_FORM_udata:
	case DW_FORM_strx:
		cursor_varint(c);
		break;
	case DW_FORM_block:
		cursor_skip(c, cursor_varint(c));
		break;
	case DW_FORM_strp:
	case DW_FORM_line_strp:
	case DW_FORM_strp_sup:
		cursor_skip(c, offset_size);
		break;
	case DW_FORM_data1:
		cursor_skip(c, 1);
		break;
	case DW_FORM_data2:
		cursor_skip(c, 2);
		break;
	case DW_FORM_data4:
		cursor_skip(c, 4);
		break;
	case DW_FORM_data8:
		cursor_skip(c, 8);
		break;
	case DW_FORM_data16:
		cursor_skip(c, 16);
		break;
	default:
		c->failed = true;
	}
	return c->failed ? NULL : start;
}

/* Steps over a table, or stops at the checksum of the wanted entry and returns it. */
static const uint8_t *walk_table(struct cursor *c, size_t offset_size, uint64_t wanted)
{
	uint8_t field_count = cursor_u8(c);
	const struct cursor first_format = *c;

	for (unsigned i = 0; i < 2U * field_count; i++)
		cursor_varint(c);

	uint64_t count = cursor_varint(c);
	for (uint64_t entry = 0; entry < count && field_count && !c->failed; entry++) {
		struct cursor format = first_format;

		for (unsigned i = 0; i < field_count; i++) {
			uint64_t content = cursor_varint(&format);
			uint64_t form = cursor_varint(&format);
			const uint8_t *field = take_field(c, form, offset_size);

			if (entry == wanted && content == DW_LNCT_MD5 && form == DW_FORM_data16)
				return field;
		}
	}
	return NULL;
}

struct source_checksum line_checksum_of(struct cursor header, bool has_64_bit_offsets,
					uint64_t file_number)
{
	size_t offset_size = has_64_bit_offsets ? 8 : 4;
	struct source_checksum checksum = { 0 };

	if (cursor_u16(&header) < 5)
		return checksum;
	/* Two sizes, the header's length, and five parameters of the line program. */
	cursor_skip(&header, 2 + offset_size + 5);
	cursor_skip(&header, (uint64_t)cursor_u8(&header) - 1); /* the standard opcodes */
	walk_table(&header, offset_size, UINT64_MAX);

	const uint8_t *md5 = walk_table(&header, offset_size, file_number);
	/* Zeros stand for a file that the compiler did not read itself. */
	checksum.is_known = md5 && memcmp(md5, checksum.md5, sizeof(checksum.md5)) != 0;
	if (checksum.is_known)
		memcpy(checksum.md5, md5, sizeof(checksum.md5));
	return checksum;
}
