#include "symbolize/dwarf/dwarf_reader.h"

#include <inttypes.h>

#include "base/lock.h"
#include "symbolize/dwarf/dwz.h"
#include "symbolize/dwarf/function_names.h"
#include "symbolize/dwarf/lines.h"
#include "symbolize/dwarf/scopes.h"
#include "symbolize/dwarf/split.h"
#include "symbolize/dwarf/unit_index.h"

struct unit {
	struct lines lines;
	struct scopes scopes;
	struct split_unit split;
	struct dwarf_notes notes;
};

struct dwarf_reader {
	struct sections sections;
	struct libdw_handle handle;
	struct dwz_file dwz;
	struct range_map code;
	struct unit_index index;
	struct dwarf_notes notes; /* on the file as a whole */

	/* Guards what follows, and every call of libdw, which changes its handles as it reads. */
	pthread_mutex_t lock;
	struct unit **units; /* as in the index; NULL until first hit */
	struct split_source split_source;
	struct function_names names;
	struct interner texts;
};

static void note_problem(struct dwarf_reader *reader, struct dwarf_notes *notes,
			 const struct error *err)
{
	dwarf_notes_add_problem(notes, interner_keep(&reader->texts, err->text));
}

static void note_damaged_unit(struct dwarf_reader *reader, struct unit *unit, Dwarf_Die *die,
			      struct error *err)
{
	error_add_context(err, "DWARF unit at 0x%" PRIx64, dwarf_dieoffset(die));
	note_problem(reader, &unit->notes, err);
}

static bool open_dwarf(struct dwarf_reader *reader, const struct elf_file *debug, struct error *err)
{
	if (elf_file_header(debug)->e_type == ET_REL)
		return error_set(err, ERROR_UNSUPPORTED,
				 "the DWARF of kernel modules and other object files is not read");
	if (!sections_init(&reader->sections, debug, SECTIONS_PLAIN, err))
		return false;
	if (!reader->sections.set.of[SECTION_INFO].size)
		return error_set(err, ERROR_UNSUPPORTED, "it has no .debug_info; build with -g");
	return libdw_handle_init(&reader->handle, &reader->sections.set, err);
}

struct dwarf_reader *dwarf_reader_create(const struct elf_file *debug, struct finder *finder,
					 struct error *err)
{
	struct dwarf_reader *reader = mem_zeroed(1, sizeof(*reader));
	pthread_mutex_init(&reader->lock, NULL);
	if (!open_dwarf(reader, debug, err)) {
		dwarf_reader_destroy(reader);
		return NULL;
	}

	struct error problem;
	if (!dwz_file_init(&reader->dwz, debug, finder, &problem))
		note_problem(reader, &reader->notes, &problem);
	if (reader->dwz.handle.dwarf) {
		dwarf_setalt(reader->handle.dwarf, reader->dwz.handle.dwarf);
		reader->notes.companion = elf_file_path(reader->dwz.companion.file);
	}

	const struct section_set *sections = &reader->sections.set;
	reader->code = range_map_of_code(debug);
	if (!unit_index_init(&reader->index, reader->handle.dwarf, sections, &reader->code,
			     &problem))
		note_problem(reader, &reader->notes, &problem);
	reader->units = mem_zeroed(reader->index.units.count, sizeof(*reader->units));
	reader->split_source = (struct split_source){ .binary = debug, .sections = sections };
	return reader;
}

static void unit_destroy(struct unit *unit)
{
	if (!unit)
		return;
	lines_deinit(&unit->lines);
	scopes_deinit(&unit->scopes);
	split_unit_deinit(&unit->split);
	free(unit);
}

void dwarf_reader_destroy(struct dwarf_reader *reader)
{
	if (!reader)
		return;
	for (size_t i = 0; i < reader->index.units.count; i++)
		unit_destroy(reader->units[i]);
	free(reader->units);
	interner_deinit(&reader->texts);
	function_names_deinit(&reader->names);
	split_source_deinit(&reader->split_source);
	pthread_mutex_destroy(&reader->lock);
	unit_index_deinit(&reader->index);
	range_map_deinit(&reader->code);
	libdw_handle_deinit(&reader->handle);
	dwz_file_deinit(&reader->dwz);
	sections_deinit(&reader->sections);
	free(reader);
}

static struct unit *unit_create(struct dwarf_reader *reader, Dwarf_Die die, struct finder *finder)
{
	struct unit *unit = mem_zeroed(1, sizeof(*unit));
	struct error err;

	if (!lines_init(&unit->lines, die, &reader->sections.set, &reader->code, &reader->texts,
			&err))
		note_damaged_unit(reader, unit, &die, &err);

	/* Without its split unit, a skeleton may still list the inlined calls. */
	Dwarf_Die described = die;
	Dwarf_Addr skeleton_base = 0;
	if (is_skeleton(&die)) {
		reader->split_source.finder = finder;
		if (split_unit_init(&unit->split, &reader->split_source, die, &err)) {
			described = unit->split.die;
			dwarf_lowpc(&die, &skeleton_base);
			unit->notes.companion = unit->split.path;
		} else {
			note_problem(reader, &unit->notes, &err);
		}
	}
	if (!scopes_init(&unit->scopes, described, skeleton_base, &reader->code, &err))
		note_damaged_unit(reader, unit, &die, &err);
	return unit;
}

static void read_scope(struct dwarf_reader *reader, const struct unit *unit, struct scope *scope)
{
	Dwarf_Die die = die_at(scope->die, unit->scopes.unit);

	scope->name = function_names_get(&reader->names, die);
	scope->call_line = (uint32_t)die_number(&die, DW_AT_call_line);
	if (dwarf_hasattr(&die, DW_AT_call_file))
		scope->call_file = lines_file(&unit->lines, die_number(&die, DW_AT_call_file));
	scope->is_read = true;
}

static void describe(struct dwarf_reader *reader, const struct unit *unit, uint64_t elf_vaddr,
		     source_frames *frames)
{
	const struct line_row *row = lines_find(&unit->lines, elf_vaddr);
	struct scope *scope = scopes_innermost(&unit->scopes, elf_vaddr);
	struct source_frame frame = { 0 };

	if (row)
		frame = (struct source_frame){ .file = lines_file(&unit->lines, row->file),
					       .line = row->line };
	if (row && !scope)
		array_push(frames, frame);

	for (; scope; scope = scopes_caller(&unit->scopes, scope)) {
		if (!scope->is_read)
			read_scope(reader, unit, scope);
		frame.function = scope->name;
		array_push(frames, frame);
		frame.file = scope->call_file;
		frame.line = scope->call_line;
	}
}

static struct unit *unit_at(struct dwarf_reader *reader, size_t position, struct finder *finder)
{
	if (!reader->units[position])
		reader->units[position] =
			unit_create(reader, reader->index.units.items[position], finder);
	return reader->units[position];
}

struct dwarf_notes dwarf_reader_lookup(struct dwarf_reader *reader, struct finder *finder,
				       uint64_t elf_vaddr, source_frames *frames)
{
	size_t position;

	frames->count = 0;
	if (!unit_index_find(&reader->index, elf_vaddr, &position))
		return (struct dwarf_notes){ 0 };

	LOCK_UNTIL_RETURN(&reader->lock);
	const struct unit *unit = unit_at(reader, position, finder);
	describe(reader, unit, elf_vaddr, frames);
	return unit->notes;
}

void dwarf_reader_folded_functions(struct dwarf_reader *reader, struct finder *finder,
				   uint64_t elf_vaddr, string_list *names)
{
	unit_list positions = { 0 };

	unit_index_find_sharers(&reader->index, elf_vaddr, &positions);
	LOCK_UNTIL_RETURN(&reader->lock);
	array_for_each (position, &positions) {
		const struct unit *unit = unit_at(reader, *position, finder);

		array_for_each (scope, &unit->scopes.list) {
			Dwarf_Die die = die_at(scope->die, unit->scopes.unit);

			if (scope->caller != NO_SCOPE || dwarf_haspc(&die, elf_vaddr) != 1)
				continue;
			const char *name = function_names_get(&reader->names, die);
			if (name)
				array_push(names, name);
		}
	}
	array_free(&positions);
}

struct source_checksum dwarf_reader_checksum(struct dwarf_reader *reader, uint64_t elf_vaddr,
					     const char *file)
{
	LOCK_UNTIL_RETURN(&reader->lock);
	size_t position;

	if (!unit_index_find(&reader->index, elf_vaddr, &position) || !reader->units[position])
		return (struct source_checksum){ 0 };
	return lines_checksum(&reader->units[position]->lines, file);
}

struct dwarf_notes dwarf_reader_notes(const struct dwarf_reader *reader)
{
	return reader->notes;
}

bool dwarf_reader_needs_companions(const struct dwarf_reader *reader)
{
	return reader->dwz.is_named || reader->index.has_skeletons;
}
