#include "base/build_id.h"
#include "base/cursor.h"
#include "base/protobuf.h"
#include "tests/support/scratch.h"

#define CURSOR(literal) cursor_little_endian(literal, sizeof(literal) - 1)

static void a_cursor_reads_either_byte_order(void **state)
{
	struct cursor little = CURSOR("\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17");
	struct cursor big = cursor_over(little.data, little.size, !HOST_IS_BIG_ENDIAN);

	(void)state;
	assert_int_equal(cursor_u8(&little), 1);
	assert_int_equal(cursor_u16(&little), 0x0302);
	assert_int_equal(cursor_u32(&little), 0x07060504);
	assert_int_equal(cursor_u64(&little), 0x0f0e0d0c0b0a0908);
	assert_false(little.failed);

	struct cursor part = cursor_take(&big, 6);
	assert_int_equal(cursor_u16(&part), 0x0102);
	assert_int_equal(cursor_u32(&part), 0x03040506);
	assert_int_equal(cursor_u64(&big), 0x0708090a0b0c0d0e);
}

static void a_failure_sticks_at_the_fault(void **state)
{
	struct cursor cursor = CURSOR("abc");

	(void)state;
	cursor_skip(&cursor, 1);
	assert_int_equal(cursor_u32(&cursor), 0);
	cursor_seek(&cursor, 0);
	assert_int_equal(cursor_u8(&cursor), 0);
	assert_int_equal(cursor_left(&cursor), 0);
	assert_true(cursor_take(&cursor, 0).failed);
	assert_int_equal(cursor.pos, 1);

	cursor = CURSOR("abc");
	assert_null(cursor_items(&cursor, 1ULL << 63, 2));
	cursor = CURSOR("abc");
	cursor_seek(&cursor, 4);
	assert_true(cursor.failed);
}

static void a_string_needs_its_nul(void **state)
{
	struct cursor cursor = CURSOR("ab\0cd");

	(void)state;
	assert_string_equal(cursor_string(&cursor), "ab");
	assert_false(cursor.failed);
	assert_string_equal(cursor_string(&cursor), "");
	assert_true(cursor.failed);
}

static void varints_come_back(void **state)
{
	static const uint64_t values[] = { 0, 127, 128, 1ULL << 63, UINT64_MAX };
	AUTO_BUFFER struct buffer bytes = { 0 };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(values); i++)
		buffer_put_varint(&bytes, values[i]);
	struct cursor cursor = cursor_little_endian(bytes.data, bytes.size);
	for (size_t i = 0; i < COUNT_OF(values); i++)
		assert_int_equal(cursor_varint(&cursor), values[i]);
	assert_int_equal(cursor.pos, 24);

	cursor = CURSOR("\x81\x81\x81\x81\x81\x81\x81\x81\x81\x81\x01");
	assert_int_equal(cursor_varint(&cursor), 0);
	assert_true(cursor.failed);
}

static void protobuf_fields_of_each_type_are_walked(void **state)
{
	static const uint64_t values[] = { 150, 7, 0, 9 };
	struct cursor message = CURSOR("\x08\x96\x01\x11\7\0\0\0\0\0\0\0\x1a\2hi\x25\x09\0\0\0");
	struct protobuf_field field;

	(void)state;
	for (uint64_t number = 1; number <= 4; number++) {
		assert_true(protobuf_next(&message, &field));
		assert_int_equal(field.number, number);
		assert_int_equal(field.value, values[number - 1]);
		assert_int_equal(field.bytes.size, number == 3 ? 2 : 0);
	}
	assert_false(protobuf_next(&message, &field));
	assert_false(message.failed);
}

static void protobuf_damage_fails_the_cursor(void **state)
{
	struct cursor damaged[] = { CURSOR("\x08\x96"), CURSOR("\x1a\5hi"), CURSOR("\x0b") };
	struct protobuf_field field;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(damaged); i++) {
		assert_false(protobuf_next(&damaged[i], &field));
		assert_true(damaged[i].failed);
	}
}

static bool parse(const char *text, struct build_id *id)
{
	return build_id_parse(text, strlen(text), id);
}

static void build_ids_ignore_padding_and_excess(void **state)
{
	const struct build_id brief = build_id_from_bytes("\xab\x01", 2);
	struct build_id id;

	(void)state;
	assert_string_equal(build_id_format(&brief).hex, "ab01");
	assert_true(parse("0xAB010000", &id) && build_id_equal(&id, &brief));
	assert_true(parse("ab02", &id) && !build_id_equal(&id, &brief));
	assert_true(parse("0000", &id) && id.size == 0);
	assert_true(parse("0123456789012345678901234567890123456789ffff", &id));
	assert_string_equal(build_id_format(&id).hex, "0123456789012345678901234567890123456789");
	assert_false(parse("", &id) || parse("0x", &id) || parse("abc", &id) || parse("zz", &id));
	assert_false(build_id_parse("a\0", 2, &id));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_cursor_reads_either_byte_order),
		cmocka_unit_test(a_failure_sticks_at_the_fault),
		cmocka_unit_test(a_string_needs_its_nul),
		cmocka_unit_test(varints_come_back),
		cmocka_unit_test(protobuf_fields_of_each_type_are_walked),
		cmocka_unit_test(protobuf_damage_fails_the_cursor),
		cmocka_unit_test(build_ids_ignore_padding_and_excess),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
