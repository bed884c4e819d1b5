#include "symbolize/diagnosis.h"

#include <elf.h>

#include "base/map.h"
#include "base/str.h"

enum { NAMED_IN_A_WARNING = 3 };

static const char find_it[] = "point --symfs or --symdir at the files that ran";

static const struct attempt *first_attempt(const struct binary_files *files,
					   enum attempt_outcome outcome)
{
	array_for_each (attempt, &files->attempts)
		if (attempt->outcome == outcome)
			return attempt;
	return NULL;
}

static struct diagnosis diagnose_absence(const struct image *image,
					 const struct binary_files *files)
{
	const struct attempt *attempt = first_attempt(files, ATTEMPT_OTHER_BUILD);

	if (attempt)
		return (struct diagnosis){
			"build-id-mismatch",
			mem_printf("%s has build id %s, but %s was recorded", attempt->path,
				   attempt->found.size ? build_id_format(&attempt->found).hex :
							 "(none)",
				   image->build_id_text.hex),
			find_it
		};
	attempt = first_attempt(files, ATTEMPT_UNREADABLE);
	if (attempt)
		return (struct diagnosis){ "damaged-binary",
					   mem_printf("%s: %s", attempt->path, attempt->reason),
					   find_it };
	attempt = first_attempt(files, ATTEMPT_REFUSED);
	if (attempt)
		return (struct diagnosis){
			"refused-binary",
			mem_printf("%s was not used: %s", attempt->path, attempt->reason), find_it
		};
	return (struct diagnosis){ "missing-binary",
				   mem_printf("%s was not found", image->binary->path), find_it };
}

static struct diagnosis diagnose_generated(struct image *image)
{
	struct image *map = symbolizer_symbol_map(image->symbolizer, image->binary->pid);
	bool has_map = image_symbols(map) || map->embedded;

	if (map->symbol_problem)
		return diagnose_names(map);
	return (struct diagnosis){
		"jit-code",
		mem_printf(has_map ? "%s does not list all the generated code" :
				     "%s was not found, so generated code has no names",
			   map->binary->path),
		"have the runtime write a perf map (node --perf-basic-prof, jcmd PID "
		"Compiler.perfmap) "
		"and keep it in /tmp or the --symfs",
	};
}

static struct diagnosis diagnose_jitdump(const struct image *dump)
{
	static const char keep_it[] = "keep the jitdump at its path, or put it in the --symfs";
	const char *path = dump->binary->path;

	if (dump->symbol_problem)
		return (struct diagnosis){ "damaged-binary",
					   mem_printf("%s: %s", path, dump->symbol_problem),
					   keep_it };
	if (!dump->jitdump)
		return (struct diagnosis){ "missing-jitdump", mem_printf("%s was not found", path),
					   keep_it };
	if (!dump->lacked_clock)
		return (struct diagnosis){ 0 };
	return (struct diagnosis){
		"jitdump-clock",
		mem_printf("%s is on another clock, so addresses that it reuses have no names",
			   path),
		"record with -k mono"
	};
}

static struct diagnosis diagnose_kernel(struct image *image)
{
	const char *source = kernel_symbols_path(symbolizer_kernel(image->symbolizer));

	if (source)
		return (struct diagnosis){ 0 };
	return (struct diagnosis){ "kernel-symbols",
				   mem_strdup("no symbols of the recorded kernel were found"),
				   "give its --kallsyms or --vmlinux" };
}

struct diagnosis diagnose_names(struct image *image)
{
	if (image->binary->kind == BINARY_KERNEL)
		return diagnose_kernel(image);
	if (image->binary->kind == BINARY_ANONYMOUS)
		return diagnose_generated(image);

	const struct binary_files *files = image_files(image);
	image_symbols(image);
	if (image->symbol_problem)
		return (struct diagnosis){
			"damaged-binary",
			mem_printf("%s: %s", image->binary->path, image->symbol_problem), find_it
		};
	if (image->plain_path || image->binary->kind == BINARY_KERNEL_SYMBOL)
		return (struct diagnosis){ 0 };
	if (!files->symbols && !files->runtime)
		return diagnose_absence(image, files);
	if (files->symbols && elf_file_section_of_type(files->symbols, SHT_SYMTAB))
		return (struct diagnosis){ 0 };
	return (struct diagnosis){
		"stripped-binary", mem_printf("%s is stripped", image->binary->path),
		"install its debug package, set DEBUGINFOD_URLS, or point --symdir at "
		"an unstripped build"
	};
}

static struct diagnosis diagnose_missing_names(struct image *image)
{
	/* The kernel's own warnings say more. */
	if (!image->lacked_name || image->binary->kind == BINARY_KERNEL)
		return (struct diagnosis){ 0 };
	return diagnose_names(image);
}

static struct diagnosis diagnose_trust(struct image *image)
{
	if (!image->is_unverified)
		return (struct diagnosis){ 0 };
	return (struct diagnosis){
		"unverified-binary",
		mem_printf("%s was taken from this machine with no build id to check it by",
			   image->binary->path),
		"record with --buildid-mmap"
	};
}

static struct diagnosis diagnose_debug_info(struct image *image)
{
	if (!image->symbolizer->needs_debug_info || image->binary->kind != BINARY_FILE ||
	    !image_files(image)->symbols)
		return (struct diagnosis){ 0 };

	const char *problem =
		image->debug_info ? debug_info_problem(image->debug_info) : image->debug_problem;
	if (problem)
		return (struct diagnosis){ "damaged-debug-info",
					   mem_printf("%s: %s", image->binary->path, problem),
					   "some inline frames and lines are missing" };
	if (image->debug_info)
		return (struct diagnosis){ 0 };
	return (struct diagnosis){
		"no-debug-info", mem_printf("%s has no DWARF", image->binary->path),
		"for inline frames and lines, build with -g or install its debug package"
	};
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

/* The causes of one kind of warning. */
struct complaint {
	const char *kind;
	const char *remedy;
	struct interner causes;
};

typedef ARRAY(struct complaint) complaint_list;

static void complain(complaint_list *complaints, struct diagnosis diagnosis)
{
	size_t i = 0;

	if (!diagnosis.kind)
		return;
	while (i < complaints->count && !str_equal(complaints->items[i].kind, diagnosis.kind))
		i++;
	if (i == complaints->count)
		array_push(complaints, (struct complaint){ diagnosis.kind, diagnosis.remedy });
	interner_add_string(&complaints->items[i].causes, diagnosis.cause);
	free(diagnosis.cause);
}

static void warn(const struct complaint *complaint, struct warnings *warnings)
{
	AUTO_BUFFER struct buffer text = { 0 };
	size_t count = interner_count(&complaint->causes);

	for (uint32_t i = 0; i < count && i < NAMED_IN_A_WARNING; i++)
		buffer_printf(&text, "%s%s", i ? ", " : "", interner_string(&complaint->causes, i));
	if (count > NAMED_IN_A_WARNING)
		buffer_printf(&text, ", and %zu more (see `perfsift binaries`)",
			      count - NAMED_IN_A_WARNING);
	warnings_add(warnings, complaint->kind, "%s; %s", buffer_text(&text), complaint->remedy);
}

static uint64_t pid_of_jitdump(const struct image *dump)
{
	const char *name = path_basename(dump->binary->path);
	return strtoull(name + strcspn(name, "0123456789"), NULL, 10);
}

/* A jitdump that gave no name counts as no hit. Notes the processes whose gaps this explains. */
static void complain_of_jitdumps(struct symbolizer *symbolizer, const struct map *unnamed_pids,
				 complaint_list *complaints, struct map *explained_pids)
{
	ARRAY(struct image *) dumps = { 0 };

	array_for_each (image, &symbolizer->images)
		if (*image && (*image)->jitdump_once.is_done &&
		    map_get(unnamed_pids, pid_of_jitdump(*image)))
			array_push(&dumps, *image);
	array_sort(&dumps, compare_images);
	array_for_each (dump, &dumps) {
		struct diagnosis diagnosis = diagnose_jitdump(*dump);

		*map_at(explained_pids, pid_of_jitdump(*dump)) |= diagnosis.kind != NULL;
		complain(complaints, diagnosis);
	}
	array_free(&dumps);
}

static void complain_of_missing_names(struct symbolizer *symbolizer, struct image *const *images,
				      size_t count, complaint_list *complaints)
{
	struct map unnamed_pids = { 0 };
	struct map explained_pids = { 0 };

	for (size_t i = 0; i < count; i++)
		if (images[i]->binary->kind == BINARY_ANONYMOUS && images[i]->lacked_name)
			*map_at(&unnamed_pids, (uint64_t)images[i]->binary->pid) = true;
	complain_of_jitdumps(symbolizer, &unnamed_pids, complaints, &explained_pids);
	for (size_t i = 0; i < count; i++)
		if (images[i]->binary->kind != BINARY_ANONYMOUS ||
		    !map_get(&explained_pids, (uint64_t)images[i]->binary->pid))
			complain(complaints, diagnose_missing_names(images[i]));
	map_deinit(&unnamed_pids);
	map_deinit(&explained_pids);
}

void symbolizer_warn(struct symbolizer *symbolizer, struct warnings *warnings)
{
	size_t count;
	AUTO_FREE struct image **images = symbolizer_images_hit(symbolizer, &count);
	complaint_list complaints = { 0 };
	bool hit_kernel = false;

	complain_of_missing_names(symbolizer, images, count, &complaints);
	for (size_t i = 0; i < count; i++) {
		/* Embedded symbols may have named all that was hit. */
		hit_kernel |= images[i]->frame_flags & FRAME_KERNEL &&
			      (images[i]->lacked_name || !images[i]->embedded);
		complain(&complaints, diagnose_trust(images[i]));
		complain(&complaints, diagnose_debug_info(images[i]));
	}
	if (hit_kernel)
		warnings_merge(warnings, &symbolizer->kernel_warnings, NULL);
	array_for_each (complaint, &complaints) {
		warn(complaint, warnings);
		interner_deinit(&complaint->causes);
	}
	array_free(&complaints);
}
