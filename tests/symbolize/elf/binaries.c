#include "tests/symbolize/elf/binaries.h"

#include <stdio.h>

#include "base/str.h"

struct build_id id_of(const char *hex)
{
	struct build_id id;

	assert_true(build_id_parse(hex, strlen(hex), &id));
	return id;
}

const char *build_library(const char *name, const char *id)
{
	const char *path = scratch_write_text(name, "");

	need_program("cc");
	scratch_write_text("library.c", "static int hidden(int n) { return n * 3; }\n"
					"int shown(int n) { return hidden(n) + 1; }\n");
	shell("cc -g -shared -fPIC -nostdlib -Wl,-soname,libdemo.so.1 -Wl,--build-id=%s%s "
	      "library.c -o '%s'",
	      id ? "0x" : "none", id ? id : "", path);
	return path;
}

const char *derive(const char *tool, const char *from, const char *to)
{
	const char *path = scratch_write_text(to, "");

	shell("rm '%s' && %s '%s' '%s'", path, tool, from, path);
	return path;
}

uint64_t address_of(const char *path, const char *symbol)
{
	const char *hex = shell("nm '%s' | awk '$3 == \"%s\" { print $1 }'", path, symbol);

	if (!*hex)
		fail_msg("%s has no symbol %s", path, symbol);
	return strtoull(hex, NULL, 16);
}

void patch_file(const char *path, size_t offset, const void *bytes, size_t size)
{
	FILE *file = fopen(path, "r+b");

	assert_non_null(file);
	assert_int_equal(fseek(file, (long)offset, SEEK_SET), 0);
	assert_int_equal(fwrite(bytes, 1, size, file), size);
	assert_int_equal(fclose(file), 0);
}

struct elf_file *open_elf(const char *path)
{
	struct error err;
	struct elf_file *file = elf_file_open(path, &err);

	if (!file)
		fail_msg("%s: %s", path, err.text);
	return file;
}

struct binary_files find(struct finder_options options, struct wanted_binary wanted)
{
	struct finder *finder = finder_create(&options);
	struct binary_files files;

	finder_find(finder, &wanted, &files);
	finder_destroy(finder);
	return files;
}

void assert_file(const struct elf_file *file, const char *path)
{
	assert_string_equal(file ? elf_file_path(file) : "no file", path ? path : "no file");
}

const struct attempt *assert_attempt(const struct binary_files *files, const char *path,
				     enum attempt_outcome outcome)
{
	const struct attempt *found = NULL;

	array_for_each (attempt, &files->attempts) {
		if (str_equal(attempt->path, path)) {
			assert_null(found);
			assert_int_equal(attempt->outcome, outcome);
			found = attempt;
		}
	}
	if (!found)
		fail_msg("%s was not tried", path);
	return found;
}

void assert_contains(const char *text, const char *part)
{
	if (!text || !strstr(text, part))
		fail_msg("\"%s\" is not in \"%s\"", part, text ? text : "(null)");
}

struct loaded load(const char *path)
{
	struct elf_file *file = open_elf(path);
	struct loaded loaded = { .files = { .runtime = file, .symbols = file } };

	loaded.symbols = binary_files_read_symbols(&loaded.files, &loaded.err);
	return loaded;
}

void unload(struct loaded *loaded)
{
	symtab_destroy(loaded->symbols);
	binary_files_deinit(&loaded->files);
}

const char *name_at(const struct symtab *symbols, uint64_t address)
{
	const struct symbol *symbol = symtab_find(symbols, address);
	return symbol ? symbol->name : "";
}
