/*
 * libdw lists the files, but the rows are decoded here. libdw would be as fast, but it gives wrong
 * lines beside code that the linker discarded: it sorts the rows of all sequences into one list,
 * where those of a discarded function cannot be told from the real ones that they fall among.
 */
#include "symbolize/dwarf/lines.h"

#include "symbolize/dwarf/line_files.h"

enum { OLDEST_VERSION = 2, NEWEST_VERSION = 5, LAST_OPCODE = 255 };

/* The state machine of section 6.2 of the DWARF standard, with only the registers needed. */
struct line_machine {
	struct lines *lines;
	const struct line_header *header;
	const struct range_map *code;
	struct cursor program;
	uint8_t instruction_size;
	int8_t line_base;
	uint8_t line_range;
	uint8_t opcode_base;
	const uint8_t *operand_counts;
	struct line_row row;
	bool went_backwards; /* in this sequence */
};

static const struct line_row first_row = { .file = 1, .line = 1 };

static size_t sequence_start(const struct lines *lines, size_t sequence)
{
	return sequence ? lines->sequence_ends.items[sequence - 1] : 0;
}

static void add_row(struct line_machine *machine)
{
	struct lines *lines = machine->lines;
	const struct line_row *row = &machine->row;

	if (lines->rows.count > sequence_start(lines, lines->sequence_ends.count)) {
		const struct line_row *last = array_last(&lines->rows);
		machine->went_backwards |= row->elf_vaddr < last->elf_vaddr;
		if (row->file == last->file && row->line == last->line)
			return;
		/* Of several rows for one address, the last describes the instruction. */
		lines->rows.count -= row->elf_vaddr == last->elf_vaddr;
	}
	array_push(&lines->rows, *row);
}

static void end_sequence(struct line_machine *machine)
{
	struct lines *lines = machine->lines;
	size_t first = sequence_start(lines, lines->sequence_ends.count);

	if (lines->rows.count > first && !machine->went_backwards &&
	    starts_in_code(machine->code, lines->rows.items[first].elf_vaddr)) {
		range_map_add(&lines->sequences, lines->rows.items[first].elf_vaddr,
			      machine->row.elf_vaddr, (uint32_t)lines->sequence_ends.count);
		array_push(&lines->sequence_ends, lines->rows.count);
	} else {
		lines->rows.count = first;
	}
	machine->row = first_row;
	machine->went_backwards = false;
}

/* Signed LEB128, modulo 2^32. */
static uint32_t read_line_step(struct cursor *c)
{
	size_t start = c->pos;
	uint32_t step = (uint32_t)cursor_varint(c);
	size_t bits = 7 * (c->pos - start);
	return bits && bits < 32 && step >> (bits - 1) ? step | UINT32_MAX << bits : step;
}

/* Only `perf inject --jit` is known to list files this way, and it has no list of folders. */
static void define_file(struct line_machine *machine, struct cursor *operands)
{
	const char *name = cursor_string(operands);
	bool has_folder = cursor_varint(operands) != 0;
	array_push(&machine->lines->files,
		   line_files_path(machine->header, has_folder ? NULL : name));
}

static void run_extended(struct line_machine *machine)
{
	struct cursor operation = cursor_take(&machine->program, cursor_varint(&machine->program));
	uint8_t opcode = cursor_u8(&operation);

	if (opcode == DW_LNE_end_sequence)
		end_sequence(machine);
	else if (opcode == DW_LNE_define_file)
		define_file(machine, &operation);
	else if (opcode == DW_LNE_set_address)
		machine->row.elf_vaddr = cursor_left(&operation) == 4 ? cursor_u32(&operation) :
									cursor_u64(&operation);
}

static void advance(struct line_machine *machine, uint64_t instructions)
{
	machine->row.elf_vaddr += instructions * machine->instruction_size;
}

static void run_special(struct line_machine *machine, unsigned number)
{
	advance(machine, number / machine->line_range);
	machine->row.line += (uint32_t)(machine->line_base + (int)(number % machine->line_range));
	add_row(machine);
}

static void run_standard(struct line_machine *machine, uint8_t opcode)
{
	struct cursor *c = &machine->program;

	switch (opcode) {
	case DW_LNS_copy:
		add_row(machine);
		break;
	case DW_LNS_advance_pc:
		advance(machine, cursor_varint(c));
		break;
	case DW_LNS_advance_line:
		machine->row.line += read_line_step(c);
		break;
	case DW_LNS_set_file:
		machine->row.file = (uint32_t)cursor_varint(c);
		break;
	case DW_LNS_const_add_pc:
		advance(machine, (LAST_OPCODE - machine->opcode_base) / machine->line_range);
		break;
	case DW_LNS_fixed_advance_pc:
		machine->row.elf_vaddr += cursor_u16(c);
		break;
	default:
		for (unsigned i = machine->operand_counts[opcode - 1]; i > 0; i--)
			cursor_varint(c);
	}
}

static bool run_program(struct line_machine *machine, struct error *err)
{
	while (cursor_left(&machine->program)) {
		uint8_t opcode = cursor_u8(&machine->program);
		if (opcode >= machine->opcode_base)
			run_special(machine, opcode - machine->opcode_base);
		else if (opcode)
			run_standard(machine, opcode);
		else
			run_extended(machine);
	}
	return !machine->program.failed || error_set(err, ERROR_CORRUPT, "it is cut short");
}

static bool read_header(struct cursor section, struct line_header *header,
			struct line_machine *machine, struct error *err)
{
	uint32_t length = cursor_u32(&section);
	header->has_64_bit_offsets = length == UINT32_MAX;
	struct cursor table =
		cursor_take(&section, header->has_64_bit_offsets ? cursor_u64(&section) : length);

	header->version = cursor_u16(&table);
	cursor_skip(&table, header->version >= 5 ? 2 : 0); /* address and segment sizes */
	struct cursor fields = cursor_take(&table, header->has_64_bit_offsets ? cursor_u64(&table) :
										cursor_u32(&table));
	header->bytes = (struct section_bytes){ table.data, table.pos };
	machine->program = table;

	machine->instruction_size = cursor_u8(&fields);
	cursor_skip(&fields,
		    header->version >= 4 ? 2 : 1); /* operations per instruction, is_stmt */
	machine->line_base = (int8_t)cursor_u8(&fields);
	machine->line_range = cursor_u8(&fields);
	machine->opcode_base = cursor_u8(&fields);
	machine->operand_counts = cursor_bytes(&fields, (uint64_t)machine->opcode_base - 1);

	if (fields.failed || !machine->line_range || header->version < OLDEST_VERSION ||
	    header->version > NEWEST_VERSION)
		return error_set(err, ERROR_CORRUPT, "its header is damaged");
	return true;
}

bool lines_init(struct lines *lines, Dwarf_Die unit, const struct section_set *sections,
		const struct range_map *code, struct interner *paths, struct error *err)
{
	*lines = (struct lines){ 0 };
	Dwarf_Attribute attribute;
	if (!dwarf_attr(&unit, DW_AT_stmt_list, &attribute))
		return true;

	Dwarf_Word offset;
	if (dwarf_formudata(&attribute, &offset) != 0)
		return error_set(err, ERROR_CORRUPT, "line table: %s", dwarf_errmsg(-1));

	struct line_header header = { .sections = sections,
				      .compilation_folder = die_string(&unit, DW_AT_comp_dir),
				      .paths = paths };
	struct line_machine machine = {
		.lines = lines, .header = &header, .code = code, .row = first_row
	};
	if (!read_header(section_at(sections, SECTION_LINE, offset), &header, &machine, err) ||
	    !line_files_read(&header, &lines->files, err) || !run_program(&machine, err)) {
		lines_deinit(lines);
		return error_wrap(err, "line table");
	}
	lines->header = cursor_over(header.bytes.data, header.bytes.size, sections->swap);
	lines->has_64_bit_offsets = header.has_64_bit_offsets;
	range_map_freeze(&lines->sequences);
	return true;
}

void lines_deinit(struct lines *lines)
{
	array_free(&lines->files);
	array_free(&lines->rows);
	array_free(&lines->sequence_ends);
	range_map_deinit(&lines->sequences);
}

const struct line_row *lines_find(const struct lines *lines, uint64_t elf_vaddr)
{
	uint32_t sequence = range_map_find(&lines->sequences, elf_vaddr);
	if (sequence == RANGE_MAP_ABSENT)
		return NULL;

	size_t first = sequence_start(lines, sequence);
	const struct line_row *row = &lines->rows.items[first];
	for (size_t span = lines->sequence_ends.items[sequence] - first; span > 1; span -= span / 2)
		row += row[span / 2].elf_vaddr <= elf_vaddr ? span / 2 : 0;
	return row;
}

const char *lines_file(const struct lines *lines, uint64_t number)
{
	return number < lines->files.count ? lines->files.items[number] : NULL;
}

struct source_checksum lines_checksum(const struct lines *lines, const char *file)
{
	for (size_t i = 0; i < lines->files.count; i++)
		if (lines->files.items[i] == file)
			return line_checksum_of(lines->header, lines->has_64_bit_offsets, i);
	return (struct source_checksum){ 0 };
}
