#include "tests/symbolize/kernel/kernels.h"

#include "reports/wording.h"

struct recorded_kernel kernel_at(uint64_t text_address)
{
	return (struct recorded_kernel){
		.build_id = id_of(ID_A),
		.release = "0.0-demo",
		.hostname = "elsewhere",
		.anchor_symbol = "_text",
		.anchor_address = text_address,
	};
}

struct test_kernel test_kernel_load(struct kernel_options options, struct recorded_kernel recorded)
{
	struct test_kernel loaded = { .finder = finder_create(
					      &(struct finder_options){ .symfs = "symfs" }) };

	loaded.kernel = kernel_load(loaded.finder, &options, &recorded, &loaded.warnings);
	return loaded;
}

void test_kernel_deinit(struct test_kernel *loaded)
{
	kernel_destroy(loaded->kernel);
	finder_destroy(loaded->finder);
	warnings_deinit(&loaded->warnings);
}

const char *kernel_name(const struct test_kernel *loaded, uint64_t address, const char *module)
{
	const char *owner;
	const char *name = kernel_function_at(loaded->kernel, address, module, &owner);

	return name ? name : "";
}

void assert_warning(const struct test_kernel *loaded, const char *kind, const char *part)
{
	const struct warning *warning = warnings_find_key(&loaded->warnings, kind);
	AUTO_FREE char *message = warning ? warning_message(warning) : NULL;

	assert_contains(message, part);
}

void assert_written_copy_agrees(const struct test_kernel *loaded, struct recorded_kernel recorded,
				uint64_t first, uint64_t last)
{
	AUTO_BUFFER struct buffer text = { 0 };

	kernel_write_kallsyms(loaded->kernel, &text);
	struct kernel_options options = { .kallsyms = scratch_write("copy", text.data, text.size) };
	AUTO_KERNEL struct test_kernel copy = test_kernel_load(options, recorded);
	assert_int_equal(copy.warnings.list.count, 0);
	for (uint64_t address = first; address <= last; address += 4)
		assert_string_equal(kernel_name(&copy, address, NULL),
				    kernel_name(loaded, address, NULL));
}
