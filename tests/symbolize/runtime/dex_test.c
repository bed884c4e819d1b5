#include "tests/support/scratch.h"

#include <string.h>

#include "symbolize/runtime/runtime.h"

enum layout { STANDARD, JOINED, COMPACT };

/* One class, with a field, a constructor, an abstract method, and a method of `run_units`. */
struct dex_plan {
	const char *magic;
	enum layout layout;
	const char *descriptor;
	uint32_t run_units;
	uint32_t class_repeats;
};

/* In the container. */
struct dex_places {
	uint64_t header;
	uint64_t constructor;
	uint64_t run;
};

static const struct dex_plan plain = { "dex\n035", STANDARD, "Lcom/example/Game$1;", 10 };

static size_t put_zeros(struct buffer *out, size_t size)
{
	memset(buffer_reserve(out, size), 0, size);
	out->size += size;
	return out->size - size;
}

static void set_u32(struct buffer *out, size_t at, uint64_t value)
{
	for (size_t i = 0; i < 4; i++)
		out->data[at + i] = (char)(value >> 8 * i);
}

static size_t put_table(struct buffer *out, size_t header_field, size_t base, size_t count,
			size_t item_size)
{
	set_u32(out, header_field, count);
	set_u32(out, header_field + 4, out->size - base);
	return put_zeros(out, count * item_size);
}

/* Returns where the item starts. Its instructions end the buffer. */
static size_t put_code(struct buffer *out, enum layout layout, uint32_t units)
{
	size_t item = put_zeros(out, 16) + (layout == COMPACT ? 12 : 0);

	if (layout != COMPACT) {
		set_u32(out, item + 12, units);
	} else if (units < 2048) {
		set_u32(out, item, units << 21);
	} else {
		uint32_t rest = units - 7;
		set_u32(out, item - 4, rest >> 16 | rest << 16);
		set_u32(out, item, (7 << 5 | 1 << 4) << 16);
	}
	put_zeros(out, 2 * (size_t)units);
	return item;
}

static struct dex_places put_dex(struct buffer *out, struct dex_plan plan)
{
	const char *strings[] = { plan.descriptor, "<init>", "draw", "run" };
	struct dex_places places = { .header = put_zeros(out, 0x88) };
	size_t header = places.header;
	size_t base = plan.layout == JOINED ? 0 : header;

	memcpy(out->data + header, plan.magic, 8);
	set_u32(out, header + 0x24, (const uint32_t[]){ 0x70, 0x78, 0x88 }[plan.layout]);
	set_u32(out, header + 0x28, 0x12345678);
	set_u32(out, header + 0x74, plan.layout == JOINED ? header : 0xbad);
	size_t string_ids = put_table(out, header + 0x38, base, COUNT_OF(strings), 4);
	put_table(out, header + 0x40, base, 1, 4);
	size_t method_ids = put_table(out, header + 0x58, base, 3, 8);
	size_t classes = put_table(out, header + 0x60, base, plan.class_repeats + 2, 32);
	set_u32(out, header + 0x6c, out->size - base);
	size_t data = plan.layout == COMPACT ? out->size : base;

	for (size_t i = 0; i < COUNT_OF(strings); i++) {
		set_u32(out, string_ids + 4 * i, out->size - data);
		buffer_put_varint(out, strlen(strings[i]));
		buffer_append(out, strings[i], strlen(strings[i]) + 1);
	}
	for (size_t i = 0; i < 3; i++)
		set_u32(out, method_ids + 8 * i + 4, i + 1);
	size_t constructor = put_code(out, plan.layout, 4) - data;
	places.constructor = out->size - 8;
	size_t run = put_code(out, plan.layout, plan.run_units) - data;
	places.run = out->size - 2 * (size_t)plan.run_units;

	/* The first class is left without data, as an empty interface is. */
	for (size_t i = 1; i < plan.class_repeats + 2; i++)
		set_u32(out, classes + 32 * i + 24, out->size - data);
	buffer_append(out, "\0\1\1\2\0\2", 6); /* the four counts, and the field */
	const uint64_t methods[][3] = { { 0, 0x10001, constructor },
					{ 1, 0x401, 0 },
					{ 1, 1, run } };
	for (size_t i = 0; i < 3 * COUNT_OF(methods); i++)
		buffer_put_varint(out, methods[i / 3][i % 3]);
	return places;
}

static void assert_method(const struct symtab *symbols, uint64_t start, uint32_t size,
			  const char *name)
{
	const struct symbol *symbol = symtab_find(symbols, start);
	assert_non_null(symbol);
	assert_string_equal(symbol->name, name);
	assert_int_equal(symbol->start, start);
	assert_int_equal(symbol->size, size);
}

static void reads_two_files_of_each_kind_in_a_container(void **state)
{
	(void)state;
	const struct dex_plan plans[] = {
		plain,
		{ "dex\n039", STANDARD, plain.descriptor, 70000 },
		{ "dex\n041", JOINED, plain.descriptor, 10 },
		{ "cdex001", COMPACT, plain.descriptor, 2047 },
		{ "cdex001", COMPACT, plain.descriptor, 70000 },
	};

	for (size_t i = 0; i < COUNT_OF(plans); i++) {
		AUTO_BUFFER struct buffer container = { 0 };
		struct dex_plan plan = plans[i];
		put_zeros(&container, plan.layout == JOINED ? 0 : 0x28);
		struct dex_places first = put_dex(&container, plan);
		plan.descriptor = "LOther;";
		struct dex_places second = put_dex(&container, plan);

		struct error err;
		uint64_t offsets[] = { second.header, first.header, second.header };
		struct symtab *symbols =
			dex_parse(container.data, container.size, offsets, 3, &err);
		assert_method(symbols, first.constructor, 8, "com.example.Game$1.<init>");
		assert_method(symbols, first.run, 2 * plan.run_units, "com.example.Game$1.run");
		assert_method(symbols, second.run, 2 * plan.run_units, "Other.run");
		size_t count;
		symtab_symbols(symbols, &count);
		assert_int_equal(count, 4);
		symtab_destroy(symbols);
	}
}

static void names_come_out_as_utf8(void **state)
{
	(void)state;
	AUTO_BUFFER struct buffer dex = { 0 };
	struct dex_plan plan = plain;
	plan.descriptor = "L\xed\x95\x9c/\xed\xa0\xbd\xed\xb8\x80;";
	struct dex_places places = put_dex(&dex, plan);

	struct error err;
	struct symtab *symbols = dex_parse(dex.data, dex.size, &places.header, 1, &err);
	assert_method(symbols, places.run, 20, "\uD55C.\U0001F600.run");
	symtab_destroy(symbols);
}

static void reads_from_an_apk_by_entry_or_by_offset(void **state)
{
	(void)state;
	need_program("zip");
	AUTO_BUFFER struct buffer dex = { 0 };
	struct dex_places places = put_dex(&dex, plain);
	scratch_write("classes2.dex", dex.data, dex.size);
	shell("zip -9 deflated.apk classes2.dex && zip -0 stored.apk classes2.dex");

	struct error err;
	struct symtab *symbols =
		dex_read_symbols("deflated.apk!/classes2.dex", &places.header, 1, &err);
	assert_method(symbols, places.run, 20, "com.example.Game$1.run");
	symtab_destroy(symbols);

	AUTO_BUFFER struct buffer apk = scratch_read("stored.apk");
	uint64_t offset = (uint64_t)((char *)memmem(apk.data, apk.size, plain.magic, 8) - apk.data);
	symbols = dex_read_symbols("stored.apk", &offset, 1, &err);
	assert_method(symbols, offset + places.run, 20, "com.example.Game$1.run");
	symtab_destroy(symbols);
}

static void assert_refused(struct dex_plan plan, uint64_t offset, const char *message)
{
	AUTO_BUFFER struct buffer dex = { 0 };
	put_dex(&dex, plan);
	struct error err;
	assert_null(dex_parse(dex.data, dex.size, &offset, 1, &err));
	assert_string_equal(err.text, message);
}

static void says_why_a_file_is_refused(void **state)
{
	(void)state;
	assert_refused(plain, 4, "dex at offset 0x4: no dex file starts there");
	assert_refused(plain, UINT64_MAX,
		       "dex at offset 0xffffffffffffffff: no dex file starts there");
	assert_refused((struct dex_plan){ "dex\n042", STANDARD, "LA;", 1 }, 0,
		       "dex at offset 0x0: unknown dex version");
	assert_refused((struct dex_plan){ "dex\n035", STANDARD, "I", 1 }, 0,
		       "dex at offset 0x0: class 1 is damaged");

	AUTO_FREE char *long_name = mem_printf("L%060000d;", 0);
	assert_refused((struct dex_plan){ "dex\n035", STANDARD, long_name, 1, 100000 }, 0,
		       "dex at offset 0x0: it lists far more than its size can hold");
}

static void every_cut_is_an_error(void **state)
{
	(void)state;
	AUTO_BUFFER struct buffer dex = { 0 };
	struct dex_places places = put_dex(&dex, plain);

	for (size_t size = 0; size < dex.size; size++) {
		struct error err;
		AUTO_FREE void *prefix = mem_copy(dex.data, size);
		assert_null(dex_parse(prefix, size, &places.header, 1, &err));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_two_files_of_each_kind_in_a_container),
		cmocka_unit_test(names_come_out_as_utf8),
		scratch_test(reads_from_an_apk_by_entry_or_by_offset),
		cmocka_unit_test(says_why_a_file_is_refused),
		cmocka_unit_test(every_cut_is_an_error),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
