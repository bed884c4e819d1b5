#include "symbolize/code/target_names.h"

#include <inttypes.h>

#include "base/str.h"
#include "symbolize/elf/relocations.h"
#include "symbolize/elf/symbol_reader.h"
#include "symbolize/names/names.h"

struct got_reading {
	struct target_names *names;
	const struct elf_section *got;
	const struct symtab *symbols;
	struct symbol_reader imports;
};

void target_names_deinit(struct target_names *names)
{
	array_free(&names->in_got);
	map_deinit(&names->name_by_slot);
	*names = (struct target_names){ 0 };
}

static bool note_slot(void *context, const struct relocation *relocation)
{
	struct got_reading *reading = context;
	struct elf_symbol import;
	const char *name = NULL;

	if (relocation->slot - reading->got->elf_vaddr >= reading->got->size)
		return true;
	if (relocation->kind == RELOCATION_SYMBOL &&
	    symbol_reader_get(&reading->imports, relocation->symbol, &import)) {
		name = import.name;
	} else if (relocation->kind == RELOCATION_RELATIVE) {
		const struct symbol *symbol = symtab_find(reading->symbols, relocation->addend);
		name = symbol && symbol->start == relocation->addend ? symbol->name : NULL;
	}
	array_push(&reading->names->in_got, name);
	*map_at(&reading->names->name_by_slot, relocation->slot) = reading->names->in_got.count;
	return true;
}

static void read_got(struct target_names *names, const struct function_code *code)
{
	const struct elf_section *imports = elf_file_section_of_type(code->file, SHT_DYNSYM);
	struct got_reading reading = { .names = names,
				       .got = elf_file_section(code->file, ".got"),
				       .symbols = image_symbols(code->image) };
	struct error unused;

	target_names_deinit(names);
	names->got_file = code->file;
	if (!reading.got || !imports ||
	    !symbol_reader_init(&reading.imports, code->file, imports, &unused))
		return;
	relocations_visit(code->file, note_slot, &reading);
	symbol_reader_deinit(&reading.imports);
}

/* Rust, and C built with -fno-plt, call through the global offset table. */
static const char *name_in_slot(struct target_names *names, const struct function_code *code,
				const struct instruction *instruction)
{
	if (code->arch != ARCH_X86_64 || !code->file || !instruction->decoded)
		return NULL;

	const cs_x86_op *operand = &instruction->decoded->detail->x86.operands[0];
	if (operand->type != X86_OP_MEM || operand->mem.base != X86_REG_RIP)
		return NULL;
	if (names->got_file != code->file)
		read_got(names, code);

	uint64_t slot = instruction->address + instruction->size + (uint64_t)operand->mem.disp;
	uint64_t index_plus_one = map_get(&names->name_by_slot, slot);
	return index_plus_one ? names->in_got.items[index_plus_one - 1] : NULL;
}

static char *spell(const char *raw, uint64_t offset)
{
	AUTO_FREE char *full = name_demangle(raw);

	return offset ? mem_printf("%s+0x%" PRIx64, full, offset) : mem_strdup(full);
}

static char *name_in_binary(const struct function_code *code, uint64_t target)
{
	const struct symbol *symbol = image_symbol_at(code->image, target);
	struct unwind_table *table = image_unwind_table(code->image);
	uint64_t start, end;

	if (symbol && *symbol->name)
		return spell(symbol->name, target - symbol->start);
	if (!table || !unwind_table_find_function(table, target, &start, &end) || start != target)
		return NULL;
	return frame_name_of_nameless(code->image->shown_path, target);
}

char *target_name(struct target_names *names, const struct function_code *code,
		  const struct instruction *instruction)
{
	uint64_t target = instruction->target;

	if (instruction->flow != FLOW_CALL && instruction->flow != FLOW_JUMP)
		return NULL;
	if (!instruction->has_target) {
		const char *name = name_in_slot(names, code, instruction);
		return name && *name ? spell(name, 0) : NULL;
	}
	if (instruction->flow == FLOW_JUMP && target >= code->start && target < code->end)
		return NULL;
	if (code->file)
		return name_in_binary(code, target);

	if (!code->dump)
		return NULL;

	struct jit_code callee =
		jitdump_find(code->dump, target, MIN(code->jit.loaded_at, UINT64_MAX - 1));
	return callee.name ? spell(callee.name, target - callee.start) : NULL;
}
