#include "symbolize/binary_store.h"

#include <pthread.h>
#include <stdatomic.h>

#include "tests/symbolize/elf/binaries.h"

static atomic_int loads;
static atomic_int alive;

/* A context makes it fail, with that text. */
static void *load_item(const void *failure, struct error *err)
{
	if (failure) {
		error_format(err, ERROR_CORRUPT, "%s", (const char *)failure);
		return NULL;
	}
	loads++;
	alive++;
	return mem_alloc(1);
}

static void destroy_item(void *item)
{
	alive--;
	free(item);
}

static const struct item_type counted = { .load = load_item, .destroy = destroy_item };

/* As one recording would use the store. True if the item had to be loaded. */
static bool use(struct binary_store *store, const char *path, const char *text)
{
	struct binary_lease *lease = binary_lease_begin(store);
	struct elf_file *file = path ? open_elf(path) : NULL;
	struct item_key key = { .files = { file }, .text = text };
	struct error err;
	int before = loads;

	binary_lease_get(lease, &counted, &key, NULL, &err);
	elf_file_close(file);
	binary_lease_end(lease);
	return loads > before;
}

static void copies_are_shared_and_other_forms_of_a_build_are_not(void **state)
{
	(void)state;
	const char *original = build_library("one/lib.so", ID_A);
	struct binary_store *store = binary_store_create();

	assert_true(use(store, original, NULL));
	assert_false(use(store, derive("cp", original, "two/other.so"), NULL));
	assert_true(use(store, derive(STRIP, original, "stripped.so"), NULL));
	assert_true(use(store,
			derive("objcopy --redefine-sym hidden=masked", original, "renamed.so"),
			NULL));
	assert_true(use(store, build_library("rebuilt.so", ID_B), NULL));
	binary_store_destroy(store);
	assert_int_equal(alive, 0);
}

static void a_file_that_was_written_in_place_no_longer_serves_its_copies(void **state)
{
	(void)state;
	const char *original = build_library("lib.so", ID_A);
	const char *copy = derive("cp", original, "copy.so");
	struct binary_store *store = binary_store_create();

	assert_true(use(store, original, NULL));
	shell("echo overwritten >lib.so");
	assert_true(use(store, copy, NULL));
	assert_int_equal(alive, 1);
	binary_store_destroy(store);
}

static void only_what_recent_recordings_used_is_kept(void **state)
{
	(void)state;
	struct binary_store *store = binary_store_create();
	struct binary_lease *open_throughout = binary_lease_begin(store);
	struct error err;

	binary_lease_get(open_throughout, &counted, &(struct item_key){ .text = "held" }, NULL,
			 &err);
	for (int build = 0; build < 1000; build++) {
		AUTO_FREE char *name = mem_printf("%d", build);

		assert_true(use(store, NULL, name));
		assert_int_equal(use(store, NULL, "libc"), build == 0);
		assert_in_range(alive, 3, BINARY_STORE_RECENT_LEASES + 1);
	}
	assert_false(use(store, NULL, "held"));
	binary_lease_end(open_throughout);
	binary_store_destroy(store);
	assert_int_equal(alive, 0);
}

static void each_failure_has_its_own_message(void **state)
{
	(void)state;
	struct binary_lease *lease = binary_lease_begin(NULL);
	struct item_key key = { .text = "damaged" };
	struct error err;

	assert_null(binary_lease_get(lease, &counted, &key, "first", &err));
	assert_null(binary_lease_get(lease, &counted, &key, "second", &err));
	assert_string_equal(err.text, "second");
	binary_lease_end(lease);
}

static void *use_often(void *store)
{
	for (int i = 0; i < 200; i++)
		use(store, NULL, "libc");
	return NULL;
}

static void threads_load_an_item_once(void **state)
{
	(void)state;
	struct binary_store *store = binary_store_create();
	pthread_t threads[4];

	loads = 0;
	for (size_t i = 0; i < COUNT_OF(threads); i++)
		assert_int_equal(pthread_create(&threads[i], NULL, use_often, store), 0);
	for (size_t i = 0; i < COUNT_OF(threads); i++)
		pthread_join(threads[i], NULL);
	assert_int_equal(loads, 1);
	binary_store_destroy(store);
}

static void recordings_with_their_own_caches_share_one_symbol_table(void **state)
{
	(void)state;
	const char *caches[] = { "base", "head" };
	const struct symtab *tables[COUNT_OF(caches)];
	struct binary_store *store = binary_store_create();

	derive("cp", build_library("base/lib.so", ID_A), "head/lib.so");
	uint64_t hidden = address_of("base/lib.so", "hidden");
	for (size_t i = 0; i < COUNT_OF(caches); i++) {
		struct finder *finder = finder_create(
			&(struct finder_options){ .symfs = caches[i], .store = store });
		AUTO_FILES struct binary_files files;
		struct error err;

		finder_find(finder,
			    &(struct wanted_binary){ .path = "/lib.so", .build_id = id_of(ID_A) },
			    &files);
		assert_contains(elf_file_path(files.symbols), caches[i]);
		tables[i] = binary_files_shared_symbols(&files, finder_lease(finder), &err);
		assert_string_equal(name_at(tables[i], hidden), "hidden");
		shell("rm -r %s", caches[i]);
		finder_destroy(finder);
	}
	assert_ptr_equal(tables[0], tables[1]);
	binary_store_destroy(store);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(copies_are_shared_and_other_forms_of_a_build_are_not),
		scratch_test(a_file_that_was_written_in_place_no_longer_serves_its_copies),
		cmocka_unit_test(only_what_recent_recordings_used_is_kept),
		cmocka_unit_test(each_failure_has_its_own_message),
		cmocka_unit_test(threads_load_an_item_once),
		scratch_test(recordings_with_their_own_caches_share_one_symbol_table),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
