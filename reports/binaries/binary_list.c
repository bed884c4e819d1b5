#include "reports/binaries/binary_list.h"

#include "base/str.h"
#include "reports/wording.h"
#include "symbolize/build_paths.h"
#include "symbolize/diagnosis.h"
#include "symbolize/elf/paths.h"

void binary_list_deinit(struct binary_list *list)
{
	array_for_each (row, &list->rows)
		array_free(&row->tried);
	array_free(&list->rows);
	map_deinit(&list->row_plus_one);
	arena_deinit(&list->arena);
}

uint32_t binary_key(struct frame_table *frames, const struct frame_key *frame)
{
	return frame_table_add(frames, (struct frame_key){ .binary = frame->binary,
							   .other_path = frame->other_path,
							   .build_id = frame->build_id });
}

void binary_list_add_cost(struct binary_list *list, uint32_t key, const struct binary_cost *cost)
{
	uint64_t *row_plus_one = map_at(&list->row_plus_one, key);

	if (!*row_plus_one) {
		const struct frame_key *frame = &frame_table_get(list->frames, key)->key;
		array_push(&list->rows, (struct listed_binary){ .path = frame_recorded_path(frame),
								.build_id = frame->build_id });
		*row_plus_one = list->rows.count;
	}

	struct binary_cost *sum = &list->rows.items[*row_plus_one - 1].cost;
	cost_add(&sum->self, cost->self);
	cost_add(&sum->total, cost->total);
	sum->unnamed_samples = saturating_add(sum->unnamed_samples, cost->unnamed_samples);
}

static const char *keep(struct binary_list *list, const char *text)
{
	return text ? arena_strdup(&list->arena, text) : NULL;
}

static const char *keep_path(struct binary_list *list, const struct elf_file *file)
{
	return file ? keep(list, elf_file_path(file)) : NULL;
}

static const char *reason_for(struct binary_list *list, const struct attempt *attempt)
{
	switch (attempt->outcome) {
	case ATTEMPT_OUTRANKED:
		return "it fits, but adds nothing";
	case ATTEMPT_ABSENT:
		return "no such file";
	case ATTEMPT_OTHER_BUILD:
		return arena_printf(&list->arena, "another build, %s",
				    build_id_format(&attempt->found).hex);
	case ATTEMPT_REFUSED: {
		struct warning refusal = attempt_refusal(attempt);
		AUTO_FREE char *message = warning_message(&refusal);
		return keep(list, message);
	}
	default:
		return keep(list, attempt->reason);
	}
}

static const char *source_of_names(struct image *image)
{
	const struct elf_file *file = image_files(image)->symbols;
	bool is_embedded = image->binary->kind == BINARY_KERNEL_SYMBOL ||
			   (image->embedded && image->embedded->symbols.count);

	if (is_embedded)
		return "the recording";
	if (image->binary->kind == BINARY_KERNEL || (image->binary->kind == BINARY_MODULE && !file))
		return kernel_symbols_path(symbolizer_kernel(image->symbolizer));
	if (image->symbol_problem)
		return NULL;
	return file ? elf_file_path(file) : image->plain_path;
}

static const struct elf_file *source_of_unwind_data(const struct binary_files *files)
{
	static const char *const sections[] = { ".eh_frame", ".ARM.exidx", ".debug_frame",
						".zdebug_frame" };
	const struct elf_file *candidates[] = { files->runtime, files->debug };

	for (size_t i = 0; i < COUNT_OF(candidates); i++) {
		for (size_t j = 0; candidates[i] && j < COUNT_OF(sections); j++) {
			const struct elf_section *section =
				elf_file_section(candidates[i], sections[j]);
			if (section && section->bytes && section->size)
				return candidates[i];
		}
	}
	return NULL;
}

static void describe_files(struct binary_list *list, struct listed_binary *row, struct image *image)
{
	const struct binary_files *files = image_files(image);
	const struct elf_file *file = files->runtime ? files->runtime : files->symbols;

	if (file) {
		row->soname = keep(list, elf_file_soname(file));
		if (!row->build_id && elf_file_build_id(file)->size)
			row->file_build_id =
				keep(list, build_id_format(elf_file_build_id(file)).hex);
		row->file_is_what_ran = image->symbolizer->recorded_here &&
					str_equal(elf_file_path(file), image->binary->path);
	}
	if (image_unwind_table(image))
		row->unwind_from = keep_path(list, source_of_unwind_data(files));
	if (files->debug && (elf_file_section(files->debug, ".debug_info") ||
			     elf_file_section(files->debug, ".zdebug_info")))
		row->dwarf_from = keep_path(list, files->debug);
	array_for_each (attempt, &files->attempts)
		array_push(&row->tried,
			   (struct place_tried){ keep(list, attempt->path), attempt->outcome,
						 reason_for(list, attempt) });
}

void binary_list_describe(struct binary_list *list, struct image *image)
{
	struct frame_key frame = { .binary = image_build_path(image),
				   .other_path = image->shown_path,
				   .build_id =
					   image->build_id.size ? image->build_id_text.hex : NULL };
	uint64_t row_plus_one = map_get(&list->row_plus_one, binary_key(list->frames, &frame));

	if (!row_plus_one)
		return;

	/* Without ids, all files of one path share a row, which describes one that lacked names. */
	struct listed_binary *row = &list->rows.items[row_plus_one - 1];
	if (row->was_searched_for && (row->problem || !image->lacked_name))
		return;
	array_free(&row->tried);
	*row = (struct listed_binary){ row->path, row->build_id, row->cost,
				       .was_searched_for = true };

	struct warning why =
		image->lacked_name ? diagnose_names(image, &list->arena) : (struct warning){ 0 };
	if (why.kind) {
		row->problem = warning_fact(&why, &list->arena);
		row->remedy = warning_remedy(&why, &list->arena);
	}
	row->symbols_from = keep(list, source_of_names(image));
	describe_files(list, row, image);
}

static int compare_rows(const void *left, const void *right)
{
	const struct listed_binary *a = left;
	const struct listed_binary *b = right;
	int order = COMPARE(b->cost.self.weight, a->cost.self.weight);

	if (!order)
		order = COMPARE(b->cost.total.weight, a->cost.total.weight);
	if (!order)
		order = strcmp(a->path, b->path);
	return order ? order :
		       strcmp(a->build_id ? a->build_id : "", b->build_id ? b->build_id : "");
}

/*
 * A library that is missing cannot tell its SONAME, so the file's name stands in. NULL for others.
 */
static char *library_name(const struct listed_binary *row)
{
	char *name =
		row->soname ? mem_strdup(row->soname) : path_undeleted(path_basename(row->path));

	if (row->soname || str_ends_with(name, ".so") || strstr(name, ".so."))
		return name;
	free(name);
	return NULL;
}

struct library {
	const char *path;     /* of its first copy */
	const char *build_id; /* the first that is known */
	bool has_differing_copies;
	struct buffer copies;
};

/*
 * perf omits the ids of binaries that were only callers, so a missing id is not a difference.
 */
static void add_copy(struct library *library, const struct listed_binary *row)
{
	library->path = library->path ? library->path : row->path;
	library->build_id = library->build_id ? library->build_id : row->build_id;
	library->has_differing_copies |=
		!str_equal(library->path, row->path) ||
		(row->build_id && !str_equal(library->build_id, row->build_id));
	buffer_printf(&library->copies, "%s%s", library->copies.size ? " and " : "", row->path);
	if (row->build_id)
		buffer_printf(&library->copies, " (%s)", row->build_id);
}

static void flag_shared_sonames(struct binary_list *list, struct warnings *warnings)
{
	struct interner names = { 0 };
	ARRAY(struct library) libraries = { 0 };

	array_for_each (row, &list->rows) {
		AUTO_FREE char *name = library_name(row);
		if (!name)
			continue;
		uint32_t id = interner_add_string(&names, name);
		array_extend(&libraries, (size_t)id + 1);
		add_copy(&libraries.items[id], row);
	}
	array_for_each (row, &list->rows) {
		AUTO_FREE char *name = library_name(row);
		uint32_t id = name ? interner_find_string(&names, name) : INTERNER_ABSENT;

		row->shares_soname =
			id < libraries.count && libraries.items[id].has_differing_copies;
	}
	for (uint32_t id = 0; id < libraries.count; id++) {
		struct library *library = &libraries.items[id];

		if (library->has_differing_copies)
			warn(warnings, WARN_DUPLICATE_SONAME, .name = interner_string(&names, id),
			     .detail = buffer_text(&library->copies));
		buffer_deinit(&library->copies);
	}
	array_free(&libraries);
	interner_deinit(&names);
}

void binary_list_finish(struct binary_list *list, struct warnings *warnings)
{
	array_sort(&list->rows, compare_rows);
	flag_shared_sonames(list, warnings);
}

/* "libz.so" is a name of "libz.so.1.3". */
static bool is_version_of(const char *file, const char *name)
{
	if (!str_starts_with(file, name))
		return false;

	const char *rest = file + strlen(name);
	return !*rest || (*rest == '.' && !rest[strspn(rest, ".0123456789")]);
}

bool binary_is_called(const struct listed_binary *binary, const char *name)
{
	AUTO_FREE char *path = path_undeleted(binary->path);

	return is_version_of(path, name) || is_version_of(path_basename(path), name) ||
	       (binary->soname && is_version_of(binary->soname, name));
}
