#include "symbolize/code/arm_modes.h"

#include "symbolize/elf/symbol_reader.h"

enum { NO_MARK = 0xff };

/* Of a mapping symbol, such as "$t" or "$d.12". */
static uint8_t mode_of_symbol(const char *name)
{
	if (name[0] != '$' || !name[1] || (name[2] && name[2] != '.'))
		return NO_MARK;
	return name[1] == 't'			? MODE_THUMB :
	       name[1] == 'd'			? MODE_DATA :
	       name[1] == 'a' || name[1] == 'x' ? MODE_PLAIN :
						  NO_MARK;
}

/* Marks where the mode changes. A symbol before the function may give the mode at its start. */
static void mark_symbols(const struct function_code *code, uint8_t *modes, size_t size)
{
	const struct elf_file *file = code->file ? image_files(code->image)->symbols : NULL;
	const struct elf_section *table = file ? elf_file_section_of_type(file, SHT_SYMTAB) : NULL;
	struct symbol_reader reader;
	struct elf_symbol symbol;
	struct error unused;
	uint64_t nearest = 0;

	if (!table || !symbol_reader_init(&reader, file, table, &unused))
		return;
	for (size_t i = 0; i < reader.count; i++) {
		if (!symbol_reader_get(&reader, i, &symbol) ||
		    mode_of_symbol(symbol.name) == NO_MARK)
			continue;
		if (symbol.value > code->start && symbol.value - code->start < size) {
			modes[symbol.value - code->start] = mode_of_symbol(symbol.name);
		} else if (symbol.value <= code->start && symbol.value >= nearest &&
			   mode_of_symbol(symbol.name) != MODE_DATA) {
			nearest = symbol.value;
			modes[0] = mode_of_symbol(symbol.name);
		}
	}
	symbol_reader_deinit(&reader);
}

/* Most ARM instructions have the condition "always" in their top four bits. Few Thumb pairs do. */
static bool looks_like_thumb(const struct function_code *code, size_t size)
{
	struct cursor words = cursor_little_endian(code->bytes.data + code->bytes.pos, size);
	size_t always = 0;

	if (code->start % 4 || size < 4)
		return true;
	while (cursor_left(&words) >= 4)
		always += cursor_u32(&words) >> 28 == 0xe;
	return always * 5 < size / 4 * 2;
}

uint8_t *arm_modes_find(const struct function_code *code, size_t size)
{
	uint8_t *modes = mem_zeroed(size + 1, 1);

	if (code->arch != ARCH_ARM && code->arch != ARCH_ARM64)
		return modes;
	memset(modes, NO_MARK, size);
	mark_symbols(code, modes, size);
	if (modes[0] == NO_MARK)
		modes[0] = code->arch == ARCH_ARM && looks_like_thumb(code, size) ? MODE_THUMB :
										    MODE_PLAIN;
	for (size_t i = 1; i < size; i++)
		if (modes[i] == NO_MARK)
			modes[i] = modes[i - 1];
	return modes;
}
