#include "symbolize/diagnosis.h"

#include <elf.h>

#include "base/map.h"
#include "base/str.h"
#include "symbolize/elf/vdso.h"

static bool is_server_failure(const struct attempt *attempt)
{
	return attempt->refusal == WARN_SERVER_FAILED || attempt->refusal == WARN_NO_DEBUGINFOD;
}

static const struct attempt *first_attempt(const struct binary_files *files,
					   enum attempt_outcome outcome)
{
	array_for_each (attempt, &files->attempts)
		if (attempt->outcome == outcome && !is_server_failure(attempt))
			return attempt;
	return NULL;
}

static struct warning diagnose_refusal(const struct attempt *attempt, struct arena *arena)
{
	struct warning refusal = attempt_refusal(attempt);

	return (struct warning){ .kind = WARN_REFUSED_BINARY,
				 .path = attempt->path,
				 .causes = arena_copy(arena, &refusal, sizeof(refusal)),
				 .cause_count = 1 };
}

/* What can be done depends on how such a file is looked for. */
static enum warning_kind kind_of_missing(const struct image *image)
{
	const char *path = image->binary->path;

	if (image->frame_flags & FRAME_JAVA || image->binary->kind == BINARY_SYMBOL_MAP)
		return WARN_MISSING_PLAIN_FILE;
	if (image->binary->kind == BINARY_MODULE)
		return WARN_MISSING_MODULE;
	if (!image->build_id.size && str_ends_with(path, " (deleted)"))
		return WARN_MISSING_DELETED_BINARY;
	return WARN_MISSING_BINARY;
}

static struct warning diagnose_stripped(const struct image *image, const struct binary_files *files,
					struct arena *arena)
{
	const struct elf_file *file = files->runtime ? files->runtime : files->symbols;
	struct warning warning = { .kind = WARN_STRIPPED_BINARY, .path = image->binary->path };

	array_for_each (attempt, &files->attempts)
		if (attempt->refusal == WARN_FILE_OF_OTHER_LAYOUT)
			return diagnose_refusal(attempt, arena);
	if (str_equal(warning.path, VDSO_PATH))
		warning.kind = WARN_STRIPPED_VDSO;
	else if (!elf_file_build_id(file)->size || finder_has_servers(image->symbolizer->finder))
		warning.kind = WARN_STRIPPED_UNSERVED;
	return warning;
}

static struct warning diagnose_absence(const struct image *image, const struct binary_files *files,
				       struct arena *arena)
{
	const struct attempt *attempt = first_attempt(files, ATTEMPT_OTHER_BUILD);

	if (attempt)
		return (struct warning){
			.kind = WARN_OTHER_BUILD,
			.path = attempt->path,
			.name = attempt->found.size ?
					arena_strdup(arena, build_id_format(&attempt->found).hex) :
					"(none)",
			.other_name = image->build_id_text.hex
		};
	attempt = first_attempt(files, ATTEMPT_UNREADABLE);
	if (attempt)
		return (struct warning){ .kind = attempt->refusal ? attempt->refusal :
								    WARN_DAMAGED_BINARY,
					 .path = attempt->path,
					 .detail = attempt->reason };
	attempt = first_attempt(files, ATTEMPT_REFUSED);
	if (attempt)
		return diagnose_refusal(attempt, arena);
	return (struct warning){ .kind = kind_of_missing(image), .path = image->binary->path };
}

static struct warning diagnose_jitdump(const struct image *dump)
{
	const char *path = dump->binary->path;

	if (dump->symbol_problem)
		return (struct warning){ .kind = WARN_DAMAGED_JITDUMP,
					 .path = path,
					 .detail = dump->symbol_problem };
	if (!dump->jitdump)
		return (struct warning){ .kind = WARN_MISSING_JITDUMP, .path = path };
	if (!dump->lacked_clock)
		return (struct warning){ 0 };
	return (struct warning){ .kind = WARN_JITDUMP_CLOCK, .path = path };
}

static struct warning diagnose_generated(struct image *image, struct arena *arena)
{
	if (image->naming_dump && diagnose_jitdump(image->naming_dump).kind)
		return diagnose_jitdump(image->naming_dump);

	struct image *map = image->naming_map ?
				    image->naming_map :
				    symbolizer_symbol_map(image->symbolizer, image->binary->pid);
	bool has_map = image_symbols(map) || map->embedded;

	if (map->symbol_problem)
		return diagnose_names(map, arena);
	return (struct warning){ .kind = has_map ? WARN_PARTIAL_PERF_MAP : WARN_MISSING_PERF_MAP,
				 .path = map->binary->path };
}

static struct warning diagnose_kernel(struct image *image)
{
	const char *source = kernel_symbols_path(symbolizer_kernel(image->symbolizer));

	if (source)
		return (struct warning){ 0 };
	return (struct warning){ .kind = WARN_KERNEL_NOT_FOUND };
}

struct warning diagnose_names(struct image *image, struct arena *arena)
{
	if (image->binary->kind == BINARY_KERNEL)
		return diagnose_kernel(image);
	if (image->binary->kind == BINARY_ANONYMOUS)
		return diagnose_generated(image, arena);

	const struct binary_files *files = image_files(image);
	image_symbols(image);
	if (image->symbol_problem)
		return (struct warning){ .kind = image->symbol_error == ERROR_UNPLACED ?
							 WARN_UNPLACED_MODULE :
						 image->plain_path ? WARN_DAMAGED_PLAIN_FILE :
								     WARN_DAMAGED_BINARY,
					 .path = image->binary->path,
					 .detail = image->symbol_problem };
	if (image->plain_path || image->binary->kind == BINARY_KERNEL_SYMBOL)
		return (struct warning){ 0 };
	if (!files->symbols && !files->runtime)
		return diagnose_absence(image, files, arena);
	if (files->symbols && elf_file_section_of_type(files->symbols, SHT_SYMTAB))
		return (struct warning){ 0 };
	return diagnose_stripped(image, files, arena);
}

static struct warning diagnose_missing_names(struct image *image, struct arena *arena)
{
	/* The kernel's own warnings say more. */
	if (!image->lacked_name || image->binary->kind == BINARY_KERNEL)
		return (struct warning){ 0 };
	return diagnose_names(image, arena);
}

static struct warning diagnose_trust(struct image *image)
{
	if (!image->is_unverified)
		return (struct warning){ 0 };
	return (struct warning){ .kind = elf_file_build_id(image->files.symbols)->size ?
						 WARN_UNVERIFIED_BINARY :
						 WARN_UNVERIFIABLE_BINARY,
				 .path = image->binary->path };
}

static struct warning diagnose_debug_info(struct image *image)
{
	if (!image->symbolizer->needs_debug_info || image->binary->kind != BINARY_FILE ||
	    !image_files(image)->symbols)
		return (struct warning){ 0 };

	const char *problem =
		image->debug_info ? debug_info_problem(image->debug_info) : image->debug_problem;
	if (problem)
		return (struct warning){ .kind = WARN_DAMAGED_DEBUG_INFO,
					 .path = image->binary->path,
					 .detail = problem };
	if (image->debug_info)
		return (struct warning){ 0 };
	bool is_built_by_user =
		!(image->frame_flags & FRAME_JIT) && !str_equal(image->binary->path, VDSO_PATH);
	return (struct warning){ .kind = is_built_by_user ? WARN_NO_DEBUG_INFO :
							    WARN_NO_DEBUG_INFO_AT_ALL,
				 .path = image->binary->path };
}

static int compare_images(const void *left, const void *right)
{
	const struct image *a = *(struct image *const *)left;
	const struct image *b = *(struct image *const *)right;
	int order = strcmp(a->binary->path, b->binary->path);

	if (!order)
		order = strcmp(a->build_id_text.hex, b->build_id_text.hex);
	return order ? order : COMPARE(a->binary->index, b->binary->index);
}

struct image **symbolizer_images_hit(struct symbolizer *symbolizer, size_t *count)
{
	ARRAY(struct image *) hit = { 0 };

	array_for_each (image, &symbolizer->images)
		if (*image && (*image)->was_hit)
			array_push(&hit, *image);
	array_sort(&hit, compare_images);
	*count = hit.count;
	return hit.items;
}

/* The diagnoses that share a key, which become the causes of one warning. */
struct warning_group {
	ARRAY(struct warning) causes;
};

struct warning_groups {
	ARRAY(struct warning_group) list;
	struct interner seen; /* several images can have one diagnosis */
	struct arena arena;
};

static bool is_new(struct warning_groups *groups, const struct warning *diagnosis)
{
	AUTO_BUFFER struct buffer identity = { 0 };
	size_t known = interner_count(&groups->seen);

	warning_identity(diagnosis, &identity);
	return interner_add(&groups->seen, identity.data, identity.size) == known;
}

static void add_diagnosis(struct warning_groups *groups, struct warning diagnosis)
{
	size_t i = 0;

	if (!diagnosis.kind || !is_new(groups, &diagnosis))
		return;
	while (i < groups->list.count &&
	       !str_equal(warning_key(groups->list.items[i].causes.items), warning_key(&diagnosis)))
		i++;
	if (i == groups->list.count)
		array_push(&groups->list, (struct warning_group){ 0 });
	array_push(&groups->list.items[i].causes, diagnosis);
}

static void diagnose_unnamed_images(struct image *const *images, size_t count,
				    struct warning_groups *groups)
{
	for (size_t i = 0; i < count; i++)
		add_diagnosis(groups, diagnose_missing_names(images[i], &groups->arena));
}

static void diagnose_servers(struct warning_groups *groups, const struct binary_files *files)
{
	array_for_each (attempt, &files->attempts)
		if (is_server_failure(attempt))
			add_diagnosis(groups, (struct warning){ .kind = attempt->refusal,
								.detail = attempt->reason });
}

/* A few samples may come before their map, or from a process that the recorder never saw start. */
static void warn_of_missing_maps(const struct symbolizer *symbolizer, struct warnings *warnings)
{
	double percent = percent_of(symbolizer->unmapped_samples, symbolizer->resolved_samples);

	if (percent >= 1)
		warn(warnings,
		     symbolizer->header->counts.lost_records ? WARN_LOST_MAPS : WARN_MISSING_MAPS,
		     .percent = percent);
}

void symbolizer_warn(struct symbolizer *symbolizer, struct warnings *warnings)
{
	size_t count;
	AUTO_FREE struct image **images = symbolizer_images_hit(symbolizer, &count);
	struct warning_groups groups = { 0 };
	bool hit_kernel = false;

	warn_of_missing_maps(symbolizer, warnings);
	diagnose_unnamed_images(images, count, &groups);
	for (size_t i = 0; i < count; i++) {
		/* Embedded symbols may have named all that was hit. */
		hit_kernel |= images[i]->frame_flags & FRAME_KERNEL &&
			      (images[i]->lacked_name || !images[i]->embedded);
		add_diagnosis(&groups, diagnose_trust(images[i]));
		add_diagnosis(&groups, diagnose_debug_info(images[i]));
		diagnose_servers(&groups, &images[i]->files);
	}
	if (symbolizer->kernel_once.is_done)
		diagnose_servers(&groups, kernel_files(symbolizer->kernel));
	if (hit_kernel)
		warnings_merge(warnings, &symbolizer->kernel_warnings, NULL);
	array_for_each (group, &groups.list) {
		warn(warnings, WARN_SEVERAL, .causes = group->causes.items,
		     .cause_count = group->causes.count);
		array_free(&group->causes);
	}
	array_free(&groups.list);
	interner_deinit(&groups.seen);
	arena_deinit(&groups.arena);
}
