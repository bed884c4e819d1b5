/* Made-up binaries, and the addresses that their functions' names stand for. */
#include <ctype.h>
#include <inttypes.h>

#include "base/numbers.h"
#include "base/str.h"
#include "tests/support/builder/builder.h"

enum { INSIDE_FUNCTION = 0x10, PAGE = 0x1000, BINARY_SPACING = 0x1000000 };

static const struct named_bits kind_names[] = {
	{ "kernel", KIND_KERNEL },
	{ "module", KIND_MODULE },
	{ "elf", KIND_ELF },
	{ "dex", KIND_DEX },
	{ "map", KIND_MAP },
	{ "jit", KIND_JIT },
	{ NULL },
};

static uint64_t default_base(const struct builder *b, enum binary_kind kind)
{
	if (kind == KIND_KERNEL)
		return 0xffffffff81000000;
	return (kind == KIND_MODULE ? 0xffffffffc0000000 : 0x10000000) +
	       b->binaries.count * BINARY_SPACING;
}

/* The first binary to declare a name keeps it. */
static void add_label(struct builder *b, const char *label, uint64_t address)
{
	if (interner_add_string(&b->labels, label) == b->label_addresses.count)
		array_push(&b->label_addresses, address);
}

static void add_function(struct builder *b, struct binary *binary, const char *name)
{
	uint64_t start = binary->base + function_offset(binary->functions.count);
	AUTO_FREE char *with_binary = mem_printf("%s@%s", name, path_basename(binary->path));

	add_label(b, name, start);
	add_label(b, with_binary, start);
	array_push(&binary->functions, arena_strdup(&b->strings, name));
}

void declare_binary(struct builder *b, struct line *line)
{
	struct binary binary = { .missing = line_flag(line, "missing") };

	binary.path = arena_strdup(&b->strings, line_word(line));
	binary.kind =
		line_bits(line, "kind", kind_names,
			  str_equal(binary.path, "[kernel.kallsyms]") ? KIND_KERNEL : KIND_ELF);
	binary.base = line_number(line, "base", default_base(b, binary.kind));
	binary.offset = line_number(line, "offset", PAGE);
	binary.vaddr = line_number(line, "vaddr", 3 * PAGE);
	binary.build_id = parse_build_id(line, line_text(line, "build-id", NULL));
	while (line_has_word(line))
		add_function(b, &binary, line_word(line));
	binary.size = line_number(line, "size",
				  roundup(function_offset(binary.functions.count + 1), PAGE));
	array_push(&b->binaries, binary);
}

const struct binary *find_binary(const struct builder *b, const char *path)
{
	array_for_each (binary, &b->binaries) {
		if (str_equal(binary->path, path))
			return binary;
	}
	return NULL;
}

uint64_t parse_address(const struct builder *b, const struct line *line, const char *text)
{
	uint32_t label = interner_find_string(&b->labels, text);
	const char *plus = strrchr(text, '+');

	if (label != INTERNER_ABSENT)
		return b->label_addresses.items[label] + INSIDE_FUNCTION;
	if (isdigit((unsigned char)*text) || *text == '-')
		return parse_number(line, text);
	if (plus)
		label = interner_find(&b->labels, text, (size_t)(plus - text));
	if (label == INTERNER_ABSENT)
		die(line, "no function is named '%s'", text);
	return b->label_addresses.items[label] + parse_number(line, plus + 1);
}

struct build_id parse_build_id(const struct line *line, const char *text)
{
	struct build_id id = { 0 };

	if (text && !build_id_parse(text, strlen(text), &id))
		die(line, "'%s' is not a build id", text);
	return id;
}

bool is_kernel_binary(const struct binary *binary)
{
	return binary->kind == KIND_KERNEL || binary->kind == KIND_MODULE;
}

bool is_kernel_address(const struct builder *b, uint64_t address)
{
	array_for_each (binary, &b->binaries) {
		if (is_kernel_binary(binary) && address - binary->base < binary->size)
			return true;
	}
	return address > INT64_MAX;
}

uint64_t function_offset(size_t index)
{
	return (index + 1) * FUNCTION_SIZE;
}

void append_kallsyms(struct buffer *text, const struct binary *binary)
{
	const char *file = path_basename(binary->path);
	uint64_t base = binary->base;

	if (binary->kind == KIND_KERNEL)
		buffer_printf(text, "%016" PRIx64 " T _text\n%016" PRIx64 " T _stext\n", base,
			      base);
	for (size_t i = 0; i < binary->functions.count; i++) {
		buffer_printf(text, "%016" PRIx64 " t %s", base + function_offset(i),
			      binary->functions.items[i]);
		if (binary->kind == KIND_MODULE)
			buffer_printf(text, "\t[%.*s]", (int)strcspn(file, "."), file);
		buffer_putc(text, '\n');
	}
	if (binary->kind == KIND_KERNEL)
		buffer_printf(text, "%016" PRIx64 " T _etext\n", base + binary->size);
}
