#include "symbolize/dwarf/debug_info.h"

#include "base/lock.h"
#include "base/str.h"

struct debug_info {
	struct dwarf_reader *reader;
	struct finder *finder;

	pthread_mutex_t lock; /* guards the rest */
	struct dwarf_notes notes;
	string_list companions;
};

struct reader_request {
	const struct elf_file *debug;
	struct finder *finder;
	const char *places; /* equal for requests that would find the same companions */
};

struct stored_reader {
	struct dwarf_reader *reader;
	char *places;
};

static void *load_reader(const void *context, struct error *err)
{
	const struct reader_request *request = context;
	struct stored_reader stored = { .reader = dwarf_reader_create(request->debug,
								      request->finder, err) };

	if (!stored.reader)
		return NULL;
	stored.places = mem_strdup(request->places);
	return mem_copy(&stored, sizeof(stored));
}

static void destroy_reader(void *item)
{
	struct stored_reader *stored = item;

	dwarf_reader_destroy(stored->reader);
	free(stored->places);
	free(stored);
}

/* DWARF that needs companions is shared only by those who look for them in the same places. */
static struct dwarf_reader *shared_reader(const struct elf_file *debug, struct finder *finder,
					  struct error *err)
{
	static const struct item_type type = { .load = load_reader, .destroy = destroy_reader };
	AUTO_FREE char *finder_places = finder_describe_places(finder);
	AUTO_FREE char *places = mem_printf("%s\n%s", elf_file_path(debug), finder_places);
	struct reader_request request = { .debug = debug, .finder = finder, .places = places };
	struct item_key key = { .files = { debug } };
	struct stored_reader *stored =
		binary_lease_get(finder_lease(finder), &type, &key, &request, err);

	if (stored && dwarf_reader_needs_companions(stored->reader) &&
	    !str_equal(stored->places, places)) {
		key.text = places;
		stored = binary_lease_get(finder_lease(finder), &type, &key, &request, err);
	}
	return stored ? stored->reader : NULL;
}

/* The list is kept sorted, since the order of lookups depends on thread timing. */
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

static void add_notes(struct debug_info *info, struct dwarf_notes notes)
{
	if (!notes.problem && !notes.companion)
		return;

	LOCK_UNTIL_RETURN(&info->lock);
	dwarf_notes_add_problem(&info->notes, notes.problem);
	if (notes.companion)
		note_companion(info, notes.companion);
}

struct debug_info *debug_info_create(const struct elf_file *debug, struct finder *finder,
				     struct error *err)
{
	struct dwarf_reader *reader = shared_reader(debug, finder, err);
	if (!reader)
		return NULL;

	struct debug_info *info = mem_zeroed(1, sizeof(*info));
	info->reader = reader;
	info->finder = finder;
	pthread_mutex_init(&info->lock, NULL);
	add_notes(info, dwarf_reader_notes(reader));
	return info;
}

void debug_info_destroy(struct debug_info *info)
{
	if (!info)
		return;
	array_free(&info->companions);
	pthread_mutex_destroy(&info->lock);
	free(info);
}

void debug_info_lookup(struct debug_info *info, uint64_t elf_vaddr, source_frames *frames)
{
	add_notes(info, dwarf_reader_lookup(info->reader, info->finder, elf_vaddr, frames));
}

void debug_info_folded_functions(struct debug_info *info, uint64_t elf_vaddr, string_list *names)
{
	dwarf_reader_folded_functions(info->reader, info->finder, elf_vaddr, names);
}

struct source_checksum debug_info_checksum(struct debug_info *info, uint64_t elf_vaddr,
					   const char *file)
{
	return dwarf_reader_checksum(info->reader, elf_vaddr, file);
}

const char *debug_info_problem(const struct debug_info *info)
{
	return info->notes.problem;
}

string_list debug_info_companions(const struct debug_info *info)
{
	return info->companions;
}
