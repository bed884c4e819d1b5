/* Contents that pass their checksums and are still wrong. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "profile/sources/snapshot/writer.h"

static const struct naming naming = { 0 };
static const struct symbol_options symbols = { 0 };

static bool decodes_names(const void *bytes, size_t size, uint32_t version)
{
	struct context context = { .symbols = &symbols, .frames = frame_table_create(&naming) };
	struct snapshot_names names = { 0 };
	struct names_section section = { 0 };

	names_section_read(&section, cursor_little_endian(bytes, size));

	bool ok = names_add(&names, &section, version, &context);
	names_section_deinit(&section);

	names_deinit(&names);
	frame_table_destroy(context.frames);
	return ok;
}

static void names_refer_only_to_what_exists(void **state)
{
	enum { TEXT_END = 2, FRAME_TEXT = 4, THREAD_NAME = 13, DISTANCE = 16, CALLEE = 18 };
	static const uint8_t sound[] = {
		2, 'f', 0, 6, 1, 0, 0, 0, 0, 0, 4, 7, 7, 1, 1, 1, 1, 1, 0
	};
	static const uint8_t faults[][2] = { { TEXT_END, 'x' },	 { FRAME_TEXT, 2 },
					     { THREAD_NAME, 0 }, { DISTANCE, 0 },
					     { DISTANCE, 2 },	 { CALLEE, 1 } };

	(void)state;
	assert_true(decodes_names(sound, sizeof(sound), 1));
	for (size_t size = 0; size < sizeof(sound); size++)
		assert_false(decodes_names(sound, size, 1));
	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		AUTO_FREE uint8_t *bytes = mem_copy(sound, sizeof(sound));

		bytes[faults[i][0]] = faults[i][1];
		assert_false(decodes_names(bytes, sizeof(sound), 1));
	}
}

static void a_stack_shares_only_frames_that_its_trunk_has(void **state)
{
	enum { FIRST_SHARED = 17, TRUNK = 19, SHARED = 20, OWN = 21, CALLEE = 25 };
	static const uint8_t sound[] = { 2, 'f', 0, 6, 1, 0, 0, 0, 0, 0, 4, 7, 7,
					 1, 1,	 6, 0, 0, 2, 1, 2, 1, 3, 0, 0, 0 };
	static const uint8_t faults[][2] = { { FIRST_SHARED, 1 }, { TRUNK, 2 }, { SHARED, 0 },
					     { SHARED, 3 },	  { OWN, 2 },	{ CALLEE, 1 } };

	(void)state;
	assert_true(decodes_names(sound, sizeof(sound), 2));
	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		AUTO_FREE uint8_t *bytes = mem_copy(sound, sizeof(sound));

		bytes[faults[i][0]] = faults[i][1];
		assert_false(decodes_names(bytes, sizeof(sound), 2));
	}
}

static void a_cut_summary_is_malformed(void **state)
{
	enum { SINCE_FORMAT_1 = 4 }; /* the bytes of run, elapsed, path and the event's fields */
	struct profile_event event = { "cycles", "cycles", "cycles", "fp" };
	struct summary written = { .events = { &event, 1 }, .path = "" };
	AUTO_BUFFER struct buffer bytes = { 0 };

	(void)state;
	summary_encode(&written, &bytes);
	for (size_t size = 0; size <= bytes.size; size++) {
		struct summary read = { 0 };

		assert_int_equal(summary_decode(&read, cursor_little_endian(bytes.data, size)),
				 size == bytes.size || size == bytes.size - SINCE_FORMAT_1);
		summary_deinit(&read);
	}
}

static void time_in_a_chunk_does_not_wrap(void **state)
{
	struct chunk_builder builder = { 0 };
	AUTO_BUFFER struct buffer bytes = { 0 };
	struct chunk_reader reader;

	(void)state;
	chunk_builder_add(&builder,
			  &(struct packed_sample){ { [FIELD_TIME] = 9, [FIELD_SAMPLES] = 1 } });
	chunk_builder_add(&builder,
			  &(struct packed_sample){ { [FIELD_TIME] = 8, [FIELD_SAMPLES] = 1 } });
	chunk_builder_finish(&builder, &bytes);
	chunk_reader_init(&reader, &bytes);
	assert_true(chunk_reader_next(&reader));
	assert_false(chunk_reader_next(&reader));
	assert_true(reader.failed);
}

static void contents_that_compress_too_well_are_padded(void **state)
{
	enum { SIZE = 1 << 20 };
	AUTO_BUFFER struct buffer zeros = { mem_zeroed(SIZE, 1), SIZE, SIZE };
	AUTO_BUFFER struct buffer read = { 0 };
	FILE *file = tmpfile();
	struct section section;
	struct error err;

	(void)state;
	struct section_packer packer = { 0 };
	assert_true(section_write(file, &packer, SECTION_NAMES, TIME_RANGE_ALL, &zeros));
	section_packer_deinit(&packer);
	fflush(file);
	assert_true(section_read_header(fileno(file), 0, (uint64_t)ftell(file), &section, &err));
	assert_in_range(section.stored_size, SIZE / 256, SIZE / 255);
	assert_true(section_read(fileno(file), &section, &read, &err));
	assert_int_equal(read.size, SIZE);
	fclose(file);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_refer_only_to_what_exists),
		cmocka_unit_test(a_stack_shares_only_frames_that_its_trunk_has),
		cmocka_unit_test(a_cut_summary_is_malformed),
		cmocka_unit_test(time_in_a_chunk_does_not_wrap),
		cmocka_unit_test(contents_that_compress_too_well_are_padded),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
