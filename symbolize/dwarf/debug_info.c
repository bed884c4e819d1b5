#include "symbolize/dwarf/debug_info.h"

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
};

struct debug_info {
	struct sections sections;
	struct view view;
	struct dwz_file dwz;
	struct range_map code;
	struct unit_index index;

	/* Guards what follows, and every call of libdw, which changes its handles as it reads. */
	pthread_mutex_t lock;
	struct unit **units; /* as in the index; NULL until first hit */
	struct split_source split_source;
	struct function_names names;
	struct interner texts;
	const char *problem;
	string_list companions;
};

/* Keeps the first in alphabetical order, since the order of lookups depends on thread timing. */
static void note_problem(struct debug_info *info, const struct error *err)
{
	if (!info->problem || strcmp(err->text, info->problem) < 0)
		info->problem = interner_keep(&info->texts, err->text);
}

static void note_damaged_unit(struct debug_info *info, Dwarf_Die *die, struct error *err)
{
	error_add_context(err, "DWARF unit at 0x%" PRIx64, dwarf_dieoffset(die));
	note_problem(info, err);
}

/* Sorted for the same reason. */
static void note_companion(struct debug_info *info, const char *path)
{
	string_list *list = &info->companions;
	size_t low = 0;

	for (size_t high = list->count; low < high;) {
		size_t middle = low + (high - low) / 2;
		int order = strcmp(list->items[middle], path);
		if (order == 0)
			return;
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	array_push(list, NULL);
	memmove(&list->items[low + 1], &list->items[low],
		(list->count - 1 - low) * sizeof(*list->items));
	list->items[low] = path;
}

static bool open_dwarf(struct debug_info *info, const struct elf_file *debug, struct error *err)
{
	if (elf_file_header(debug)->e_type == ET_REL)
		return error_set(err, ERROR_UNSUPPORTED,
				 "the DWARF of kernel modules and other object files is not read");
	if (!sections_init(&info->sections, debug, SECTIONS_PLAIN, err))
		return false;
	if (!info->sections.set.of[SECTION_INFO].size)
		return error_set(err, ERROR_UNSUPPORTED, "it has no .debug_info; build with -g");
	return view_init(&info->view, &info->sections.set, err);
}

struct debug_info *debug_info_create(const struct elf_file *debug, struct finder *finder,
				     struct error *err)
{
	struct debug_info *info = mem_zeroed(1, sizeof(*info));
	pthread_mutex_init(&info->lock, NULL);
	if (!open_dwarf(info, debug, err)) {
		debug_info_destroy(info);
		return NULL;
	}

	struct error problem;
	if (!dwz_file_init(&info->dwz, debug, finder, &problem))
		note_problem(info, &problem);
	if (info->dwz.view.dwarf) {
		dwarf_setalt(info->view.dwarf, info->dwz.view.dwarf);
		note_companion(info, elf_file_path(info->dwz.companion.file));
	}

	const struct section_set *sections = &info->sections.set;
	info->code = range_map_of_code(debug);
	if (!unit_index_init(&info->index, info->view.dwarf, sections, &info->code, &problem))
		note_problem(info, &problem);
	info->units = mem_zeroed(info->index.units.count, sizeof(*info->units));
	info->split_source =
		(struct split_source){ .binary = debug, .sections = sections, .finder = finder };
	return info;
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

void debug_info_destroy(struct debug_info *info)
{
	if (!info)
		return;
	for (size_t i = 0; i < info->index.units.count; i++)
		unit_destroy(info->units[i]);
	free(info->units);
	array_free(&info->companions);
	interner_deinit(&info->texts);
	function_names_deinit(&info->names);
	split_source_deinit(&info->split_source);
	pthread_mutex_destroy(&info->lock);
	unit_index_deinit(&info->index);
	range_map_deinit(&info->code);
	view_deinit(&info->view);
	dwz_file_deinit(&info->dwz);
	sections_deinit(&info->sections);
	free(info);
}

static struct unit *unit_create(struct debug_info *info, Dwarf_Die die)
{
	struct unit *unit = mem_zeroed(1, sizeof(*unit));
	struct error err;

	if (!lines_init(&unit->lines, die, &info->sections.set, &info->code, &info->texts, &err))
		note_damaged_unit(info, &die, &err);

	/* Without its split unit, a skeleton may still list the inlined calls. */
	Dwarf_Die described = die;
	Dwarf_Addr skeleton_base = 0;
	if (is_skeleton(&die)) {
		if (split_unit_init(&unit->split, &info->split_source, die, &err)) {
			described = unit->split.die;
			dwarf_lowpc(&die, &skeleton_base);
			note_companion(info, unit->split.path);
		} else {
			note_problem(info, &err);
		}
	}
	if (!scopes_init(&unit->scopes, described, skeleton_base, &info->code, &err))
		note_damaged_unit(info, &die, &err);
	return unit;
}

static void read_scope(struct debug_info *info, const struct unit *unit, struct scope *scope)
{
	Dwarf_Die die = die_at(scope->die, unit->scopes.unit);

	scope->name = function_names_get(&info->names, die);
	scope->call_line = (uint32_t)die_number(&die, DW_AT_call_line);
	if (dwarf_hasattr(&die, DW_AT_call_file))
		scope->call_file = lines_file(&unit->lines, die_number(&die, DW_AT_call_file));
	scope->is_read = true;
}

static void describe(struct debug_info *info, const struct unit *unit, uint64_t elf_vaddr,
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
			read_scope(info, unit, scope);
		frame.function = scope->name;
		array_push(frames, frame);
		frame.file = scope->call_file;
		frame.line = scope->call_line;
	}
}

void debug_info_lookup(struct debug_info *info, uint64_t elf_vaddr, source_frames *frames)
{
	size_t position;

	frames->count = 0;
	if (!unit_index_find(&info->index, elf_vaddr, &position))
		return;

	LOCK_UNTIL_RETURN(&info->lock);
	if (!info->units[position])
		info->units[position] = unit_create(info, info->index.units.items[position]);
	describe(info, info->units[position], elf_vaddr, frames);
}

const char *debug_info_problem(const struct debug_info *info)
{
	return info->problem;
}

string_list debug_info_companions(const struct debug_info *info)
{
	return info->companions;
}
