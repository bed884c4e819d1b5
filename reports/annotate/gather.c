#include "reports/annotate/gather.h"

#include <sys/stat.h>

#include "base/str.h"
#include "symbolize/code/listing.h"
#include "symbolize/names/names.h"

/* Where a function's bounds are unknown, samples this near each other are decoded as one stretch.
 */
enum { STRETCH_GAP_MAX = 256 };

struct pending_site {
	const struct sampled_site *sampled;
	struct annotated_function *function;
	uint32_t id; /* in the annotation */
};

/* The sites of one function that lie in one piece of code. */
struct site_group {
	const struct pending_site *sites;
	size_t count;
	struct function_body *body;
	uint64_t end;
};

struct site_gathering {
	struct annotation *annotation;
	const struct frame_table *frames;
	ARRAY(struct pending_site) sites;
	ARRAY(struct site_group) groups;
	source_frames source;
	ARRAY(struct source_place) places;
	struct map shown_by_raw; /* for inlined functions: an id among the annotation's texts, plus
				    one */
	struct lister lister;
};

static const struct frame *frame_of(const struct site_gathering *gathering,
				    const struct sampled_site *site)
{
	return frame_table_get(gathering->frames, site->frames[site->frame_count - 1]);
}

static const char *name_of_inlined(struct site_gathering *gathering, const char *raw)
{
	struct interner *texts = &gathering->annotation->texts;
	uint64_t *id_plus_one = map_at(&gathering->shown_by_raw, (uintptr_t)raw);

	if (!*id_plus_one) {
		AUTO_FREE char *full = name_demangle(raw ? raw : "[unknown]");
		AUTO_FREE char *qualified = name_qualify(full);

		*id_plus_one = interner_add_string(texts, qualified) + 1;
	}
	return interner_string(texts, (uint32_t)*id_plus_one - 1);
}

/* Fills gathering->places from the first `count` of gathering->source. */
static void make_places(struct site_gathering *gathering, const struct frame *function,
			size_t count)
{
	gathering->places.count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct source_frame *source = &gathering->source.items[i];
		struct source_place place = {
			.inlined =
				i + 1 < count ? name_of_inlined(gathering, source->function) : NULL
		};

		if (source->file) {
			place.file = annotation_file(gathering->annotation, source->file,
						     function->key.build_id);
			place.line = source->line;
			place.file->wanted.last_line =
				MAX(place.file->wanted.last_line, place.line);
		}
		array_push(&gathering->places, place);
	}
}

static void describe_build(struct site_gathering *gathering, const struct function_code *code,
			   uint64_t address, const char *path, struct annotated_file *file)
{
	struct stat status;

	if (file->is_described || !code->is_in_file)
		return;
	file->is_described = true;
	file->wanted.checksum = debug_info_checksum(image_debug_info(code->image), address, path);
	if (!code->file)
		return;
	if (!file->wanted.build_id && elf_file_build_id(code->file)->size)
		file->wanted.build_id =
			arena_strdup(&gathering->annotation->arena,
				     build_id_format(elf_file_build_id(code->file)).hex);
	if (stat(elf_file_path(code->file), &status) == 0)
		file->wanted.built_at = status.st_mtime;
}

/* None if there are no lines, or if the function is an inlined one that is not at the address. */
static void find_places(struct site_gathering *gathering, const struct function_code *code,
			const struct frame *function, uint64_t address)
{
	const source_frames *source = &gathering->source;

	function_code_find_lines(code, address, &gathering->source);

	size_t count = source->count;
	if (function->key.flags & FRAME_INLINED && function->key.raw)
		for (count -= count > 0; count; count--)
			if (source->items[count - 1].function &&
			    str_equal(source->items[count - 1].function, function->key.raw))
				break;
	make_places(gathering, function, count);
	for (size_t i = 0; i < count; i++)
		if (gathering->places.items[i].file)
			describe_build(gathering, code, address, source->items[i].file,
				       gathering->places.items[i].file);
}

static void read_stored_places(struct site_gathering *gathering, const struct sampled_site *site)
{
	gathering->source.count = 0;
	for (size_t i = 0; i < site->frame_count; i++) {
		const struct frame_key *key =
			&frame_table_get(gathering->frames, site->frames[i])->key;

		array_push(&gathering->source, (struct source_frame){ .function = key->raw,
								      .file = key->file,
								      .line = key->line });
	}
	make_places(gathering, frame_of(gathering, site), site->frame_count);
}

/* Gives the site the lines of gathering->places. Cost with no line has a row too, so that all adds
 * up. */
static void place_site(struct site_gathering *gathering, const struct pending_site *pending,
		       struct function_body *body)
{
	struct annotation *annotation = gathering->annotation;
	struct annotated_function *function = pending->function;

	if (!gathering->places.count)
		array_push(&gathering->places, (struct source_place){ 0 });

	size_t count = gathering->places.count;
	struct annotated_line **lines = arena_alloc(&annotation->arena, count * sizeof(*lines));
	for (size_t i = 0; i < count; i++) {
		lines[i] = annotation_line(annotation, function, gathering->places.items[i]);
		function->has_lines |= lines[i]->place.line > 0;
	}
	lines[0]->has_own_code = true;
	function->has_addresses |= body != NULL;
	annotation->sites.items[pending->id] =
		(struct annotated_site){ .function = function,
					 .body = body,
					 .address = pending->sampled->code.address,
					 .is_leaf = pending->sampled->is_leaf,
					 .lines = lines,
					 .line_count = count };
}

static struct function_body *body_for(struct annotated_function *function,
				      const struct function_code *code)
{
	struct function_body wanted = { .start = code->start,
					.identity = function_code_identity(code) };

	array_for_each (body, &function->bodies)
		if ((*body)->identity == wanted.identity && (*body)->start == wanted.start)
			return *body;
	array_push(&function->bodies, mem_copy(&wanted, sizeof(wanted)));
	return *array_last(&function->bodies);
}

static bool joins_group(struct function_code *code, const struct pending_site *first,
			const struct pending_site *next)
{
	const struct code_site *site = &next->sampled->code;

	if (next->function != first->function || site->image != code->image ||
	    site->jit_record != first->sampled->code.jit_record ||
	    site->jit_start != first->sampled->code.jit_start)
		return false;
	if (code->has_bounds || !cursor_left(&code->bytes))
		return !code->has_bounds || site->address < code->end;
	/* Decoding cannot begin at the last byte of a call. */
	if (first->sampled->code.is_call || site->address - code->end + 1 > STRETCH_GAP_MAX)
		return false;
	code->end = site->address + 1;
	return true;
}

static void note_head(struct site_gathering *gathering, const struct function_code *code,
		      const struct pending_site *site)
{
	struct annotated_function *function = site->function;

	if (!code->has_bounds || function_is_inlined(function) || function->head.line)
		return;
	find_places(gathering, code, function->frame, code->start);
	if (gathering->places.count)
		function->head = *array_last(&gathering->places);
}

/* Takes as many of the sites as lie in the same code as the first. */
static struct site_group place_group(struct site_gathering *gathering,
				     const struct pending_site *sites, size_t available)
{
	struct site_group group = { .sites = sites, .count = 1 };
	struct function_code code;

	function_code_init(&code, &sites->sampled->code);
	if (!code.has_bounds && !sites->sampled->code.is_call)
		code.end = code.start + 1;
	while (group.count < available && joins_group(&code, sites, &sites[group.count]))
		group.count++;
	group.body = body_for(sites->function, &code);
	group.end = code.end;
	note_head(gathering, &code, sites);
	for (size_t i = 0; i < group.count; i++) {
		find_places(gathering, &code, frame_of(gathering, sites[i].sampled),
			    sites[i].sampled->code.address);
		place_site(gathering, &sites[i], group.body);
	}
	function_code_deinit(&code);
	return group;
}

static void add_instructions(struct site_gathering *gathering, const struct site_group *group,
			     const struct function_code *code, const listing *listed)
{
	const struct frame *frame = frame_of(gathering, group->sites->sampled);
	bool follows_gap = false;

	array_for_each (item, listed) {
		struct annotated_instruction instruction = { .listed = *item,
							     .follows_gap = follows_gap };

		find_places(gathering, code, frame, item->address);
		/* Of the function that it was inlined into, only its own code is listed. */
		follows_gap = !gathering->places.count && frame->key.flags & FRAME_INLINED;
		if (follows_gap)
			continue;
		if (gathering->places.count) {
			instruction.place = gathering->places.items[0];
			instruction.call = *array_last(&gathering->places);
		}
		array_push(&group->body->instructions, instruction);
	}
}

static void list_group(struct site_gathering *gathering, const struct site_group *group,
		       bool wants_lines)
{
	struct annotated_function *function = group->sites->function;
	struct function_code code;
	struct map sampled = { 0 };
	listing listed = { 0 };
	struct error err;

	function_code_init(&code, &group->sites->sampled->code);
	code.end = group->end;
	for (size_t i = 0; i < group->count; i++)
		*map_at(&sampled, group->sites[i].sampled->code.address) |=
			!group->sites[i].sampled->code.is_call;

	if (code.problem.kind) {
		warnings_add(&function->problems, &code.problem, NULL);
	} else {
		struct warning no_lines = function_code_why_no_lines(&code);

		if (wants_lines && function->frame->key.raw)
			warnings_add(&function->problems, &no_lines, NULL);
		if (!lister_list(&gathering->lister, &code, &sampled, &gathering->annotation->arena,
				 &listed, &err))
			warn(&function->problems, WARN_NO_DISASSEMBLER,
			     .path = code.image->shown_path, .detail = err.text);
	}
	add_instructions(gathering, group, &code, &listed);
	group->body->is_listed = listed.count > 0;
	array_free(&listed);
	map_deinit(&sampled);
	function_code_deinit(&code);
}

/* Others can only gain in later profiles, so a function that is not among the first now never will
 * be. */
static void list_top_functions(struct site_gathering *gathering, struct gather_options options)
{
	size_t count;
	AUTO_FREE struct annotated_function **ranked =
		annotation_rank(gathering->annotation, &count);
	struct map wanted = { 0 };

	for (size_t i = 0; i < MIN(count, options.top); i++)
		*map_at(&wanted, (uintptr_t)ranked[i]) = options.lists_all || !ranked[i]->has_lines;
	array_for_each (group, &gathering->groups)
		if (!group->body->is_listed && map_get(&wanted, (uintptr_t)group->sites->function))
			list_group(gathering, group, !options.lists_all);
	map_deinit(&wanted);
}

static int compare_sites(const void *left, const void *right)
{
	const struct pending_site *a = left, *b = right;
	const struct code_site *x = &a->sampled->code, *y = &b->sampled->code;
	int order = COMPARE((uintptr_t)a->function, (uintptr_t)b->function);

	order = order ? order : COMPARE((uintptr_t)x->image, (uintptr_t)y->image);
	order = order ? order : COMPARE(x->jit_record, y->jit_record);
	order = order ? order : COMPARE(x->jit_start, y->jit_start);
	order = order ? order : COMPARE(x->address, y->address);
	return order ? order : COMPARE(x->is_call, y->is_call);
}

static void place_sites(struct site_gathering *gathering, const struct site_tally *tally,
			bool has_addresses)
{
	struct annotation *annotation = gathering->annotation;
	size_t first = annotation->sites.count;

	array_extend(&annotation->sites, first + interner_count(&tally->sites));
	for (uint32_t id = 0; id < interner_count(&tally->sites); id++) {
		const struct sampled_site *sampled = site_tally_site(tally, id);
		struct pending_site site = { .sampled = sampled,
					     .function = annotation_function(
						     annotation, frame_of(gathering, sampled)),
					     .id = (uint32_t)first + id };

		if (has_addresses) {
			array_push(&gathering->sites, site);
			continue;
		}
		read_stored_places(gathering, sampled);
		place_site(gathering, &site, NULL);
	}
	array_sort(&gathering->sites, compare_sites);
	for (size_t i = 0; i < gathering->sites.count; i += array_last(&gathering->groups)->count)
		array_push(&gathering->groups, place_group(gathering, &gathering->sites.items[i],
							   gathering->sites.count - i));
}

void annotation_gather(struct annotation *annotation, const struct site_tally *tally,
		       struct gather_options options)
{
	struct site_gathering gathering = { .annotation = annotation,
					    .frames = tally->matcher.frames };
	uint32_t first_site = (uint32_t)annotation->sites.count;

	place_sites(&gathering, tally, options.has_addresses);
	for (size_t id = 0; id < tally->costs.count; id++) {
		size_t count;
		const uint32_t *own = site_tally_set(tally, id, &count);
		uint32_t *sites = arena_alloc(&annotation->arena, count * sizeof(*sites));

		for (size_t i = 0; i < count; i++)
			sites[i] = first_site + own[i];
		annotation_add_set(annotation,
				   (struct costed_sites){ .sites = sites,
							  .count = count,
							  .cost = tally->costs.items[id] });
	}
	list_top_functions(&gathering, options);

	lister_deinit(&gathering.lister);
	map_deinit(&gathering.shown_by_raw);
	array_free(&gathering.places);
	array_free(&gathering.source);
	array_free(&gathering.groups);
	array_free(&gathering.sites);
}
