#include "tests/symbolize/unwind/captures.h"

#include <string.h>
#include <zlib.h>

#include "symbolize/elf/elf_symbols.h"

static char *read_gzipped(const char *path)
{
	enum { CHUNK = 1 << 16 };
	struct buffer text = { 0 };
	gzFile file = gzopen(path, "r");
	int size;

	assert_non_null(file);
	while ((size = gzread(file, buffer_reserve(&text, CHUNK), CHUNK)) > 0)
		text.size += (size_t)size;
	assert_int_equal(gzclose(file), Z_OK);
	return buffer_release(&text);
}

static const char *path_in(const char *folder, const char *name)
{
	AUTO_FREE char *path = mem_printf("fixtures/unwind/%s/%s", folder, name);
	return source_path(path);
}

const char *captures_program_path(const struct captures *captures)
{
	return path_in(captures->folder, "path");
}

static struct elf_file *open_program(const struct captures *captures)
{
	struct error err;
	struct elf_file *file = elf_file_open(captures_program_path(captures), &err);

	assert_non_null(file);
	return file;
}

struct captures captures_read(const char *folder)
{
	struct captures captures = { .folder = folder, .symbols = symtab_create() };
	struct error err;
	char *rest;

	captures.program = open_program(&captures);
	captures.arch = elf_file_arch(captures.program);
	assert_true(
		elf_symbols_add(&(struct symbol_sink){ captures.symbols }, captures.program, &err));
	symtab_freeze(captures.symbols, SYMTAB_NESTED);

	captures.text = read_gzipped(path_in(folder, "captures.gz"));
	captures.bias = strtoull(captures.text, NULL, 0);
	for (char *line = strtok_r(captures.text, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest))
		array_push(&captures.lines, line);
	assert_true(captures.lines.count > 80);
	return captures;
}

void captures_deinit(struct captures *captures)
{
	array_free(&captures->lines);
	free(captures->text);
	symtab_destroy(captures->symbols);
	elf_file_close(captures->program);
}

struct process *captures_start(const struct captures *captures)
{
	struct process *process = process_create(captures->arch);

	process_map_files(process, captures->bias, open_program(captures), NULL);
	return process;
}

void captures_restore(const struct captures *captures, size_t index, struct process *process)
{
	char *next = strchr(captures->lines.items[index], ' ');
	size_t size = 0;

	for (size_t i = 0; i < PERF_REGISTER_COUNT; i++)
		if (process->state.register_mask >> i & 1)
			process->registers[i] = strtoull(next + 1, &next, 0);
	assert_int_equal(*next, ' ');
	while (*next) {
		uint64_t word = strtoull(next + 1, &next, 0);
		assert_true(size < STACK_CAPACITY);
		for (int shift = 0; shift < 32; shift += 8)
			process->stack[size++] = (uint8_t)(word >> shift);
	}
	process->state.stack_size = process->state.stack_capacity = size;
}

const char *captures_name_at(const struct captures *captures, uint64_t runtime_addr,
			     struct buffer *name)
{
	const struct elf_section *plt = elf_file_section(captures->program, ".plt");
	uint64_t elf_vaddr = runtime_addr - captures->bias;
	const struct symbol *symbol = symtab_find(captures->symbols, elf_vaddr);

	if (elf_vaddr - plt->elf_vaddr < plt->size)
		return "plt";
	if (!symbol)
		return "?";
	name->size = 0;
	buffer_append(name, symbol->name, strcspn(symbol->name, "."));
	return buffer_text(name);
}
