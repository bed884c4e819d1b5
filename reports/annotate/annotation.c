#include "reports/annotate/annotation.h"

static void function_destroy(struct annotated_function *function)
{
	array_for_each (body, &function->bodies) {
		array_free(&(*body)->instructions);
		free(*body);
	}
	array_free(&function->bodies);
	array_free(&function->loose.instructions);
	array_free(&function->lines);
	map_deinit(&function->line_by_place);
	warnings_deinit(&function->problems);
	free(function);
}

void annotation_deinit(struct annotation *annotation)
{
	array_for_each (function, &annotation->functions)
		function_destroy(*function);
	array_for_each (file, &annotation->files) {
		source_text_deinit(&(*file)->text);
		free(*file);
	}
	array_free(&annotation->functions);
	array_free(&annotation->files);
	array_free(&annotation->sites);
	array_free(&annotation->sets);
	interner_deinit(&annotation->function_keys);
	interner_deinit(&annotation->file_keys);
	interner_deinit(&annotation->texts);
	arena_deinit(&annotation->arena);
}

struct annotated_function *annotation_function(struct annotation *annotation,
					       const struct frame *frame)
{
	/* Two builds have different lines and addresses, even under one path. */
	const uint64_t key[] = { frame->function_id, (uintptr_t)frame->key.build_id,
				 frame->key.flags & FRAME_INLINED };
	uint32_t id = interner_add(&annotation->function_keys, key, sizeof(key));

	if (id == annotation->functions.count) {
		array_push(&annotation->functions,
			   mem_zeroed(1, sizeof(struct annotated_function)));
		annotation->functions.items[id]->frame = frame;
		annotation->has_real_function |= !(frame->key.flags & FRAME_INLINED);
	}
	return annotation->functions.items[id];
}

struct annotated_file *annotation_file(struct annotation *annotation, const char *path,
				       const char *build_id)
{
	const char *key[] = { interner_keep(&annotation->texts, path),
			      interner_keep(&annotation->texts, build_id) };
	uint32_t id = interner_add(&annotation->file_keys, key, sizeof(key));

	if (id == annotation->files.count) {
		array_push(&annotation->files, mem_zeroed(1, sizeof(struct annotated_file)));
		annotation->files.items[id]->wanted =
			(struct wanted_source){ .path = key[0], .build_id = key[1] };
		annotation->files.items[id]->id = id + 1;
	}
	return annotation->files.items[id];
}

static uint64_t key_of(struct source_place place)
{
	return map_pair(place.file ? place.file->id : 0, place.line);
}

struct annotated_line *annotation_line(struct annotation *annotation,
				       struct annotated_function *function,
				       struct source_place place)
{
	uint64_t *index_plus_one = map_at(&function->line_by_place, key_of(place));

	if (!*index_plus_one) {
		struct annotated_line line = { .place = place };

		array_push(&function->lines, arena_copy(&annotation->arena, &line, sizeof(line)));
		*index_plus_one = function->lines.count;
	}

	/* A template's line belongs to several functions. The choice must not depend on order. */
	struct annotated_line *line = function->lines.items[*index_plus_one - 1];
	if (line->place.inlined &&
	    (!place.inlined || strcmp(place.inlined, line->place.inlined) < 0))
		line->place.inlined = place.inlined;
	return line;
}

const struct annotated_line *function_find_line(const struct annotated_function *function,
						struct source_place place)
{
	uint64_t index_plus_one = map_get(&function->line_by_place, key_of(place));

	return index_plus_one ? function->lines.items[index_plus_one - 1] : NULL;
}

/* Adds at most once for each set. */
static void count(struct self_and_total *costs, size_t set, struct cost cost, bool is_self)
{
	if (costs->last_set != set + 1)
		cost_add(&costs->total, cost);
	costs->last_set = set + 1;
	if (!is_self || costs->last_self_set == set + 1)
		return;
	cost_add(&costs->self, cost);
	costs->last_self_set = set + 1;
}

void annotation_add_set(struct annotation *annotation, struct costed_sites set)
{
	size_t id = annotation->sets.count;

	array_push(&annotation->sets, set);
	for (size_t i = 0; i < set.count; i++) {
		const struct annotated_site *site = &annotation->sites.items[set.sites[i]];

		count(&site->function->costs, id, set.cost, site->is_leaf);
		for (size_t level = 0; level < site->line_count; level++)
			count(&site->lines[level]->costs, id, set.cost, site->is_leaf && !level);
	}
}

static bool counts(const struct annotation *annotation, const struct annotated_function *function)
{
	return !function_is_inlined(function) || annotation->keeps_inlined ||
	       !annotation->has_real_function;
}

static int compare_texts(const char *a, const char *b)
{
	return strcmp(a ? a : "", b ? b : "");
}

static int compare_functions(const void *left, const void *right)
{
	const struct annotated_function *a = *(struct annotated_function *const *)left;
	const struct annotated_function *b = *(struct annotated_function *const *)right;
	int order = COMPARE(b->costs.self.weight, a->costs.self.weight);

	order = order ? order : COMPARE(b->costs.total.weight, a->costs.total.weight);
	order = order ? order : strcmp(a->frame->shown, b->frame->shown);
	order = order ? order : compare_texts(a->frame->key.binary, b->frame->key.binary);
	order = order ? order : compare_texts(a->frame->key.build_id, b->frame->key.build_id);
	return order ? order : COMPARE(function_is_inlined(a), function_is_inlined(b));
}

struct annotated_function **annotation_rank(const struct annotation *annotation, size_t *count)
{
	ARRAY(struct annotated_function *) ranked = { 0 };

	array_for_each (function, &annotation->functions)
		if (counts(annotation, *function))
			array_push(&ranked, *function);
	array_sort(&ranked, compare_functions);
	*count = ranked.count;
	return ranked.items;
}

/* NULL if none holds the address. */
static struct annotated_instruction *instruction_at(const struct function_body *body,
						    uint64_t address)
{
	struct annotated_instruction *found = body->instructions.items;

	for (size_t span = body->instructions.count; span > 1; span -= span / 2)
		found += found[span / 2].listed.address <= address ? span / 2 : 0;
	return body->instructions.count && address - found->listed.address < found->listed.size ?
		       found :
		       NULL;
}

static int compare_addresses(const void *left, const void *right)
{
	const struct annotated_instruction *a = left, *b = right;

	return COMPARE(a->listed.address, b->listed.address);
}

static int compare_bodies(const void *left, const void *right)
{
	const struct function_body *a = *(struct function_body *const *)left;
	const struct function_body *b = *(struct function_body *const *)right;

	return a->start != b->start ? COMPARE(a->start, b->start) :
				      COMPARE(a->identity, b->identity);
}

static void add_loose_address(struct annotated_site *site)
{
	struct annotated_instruction loose = { .listed = { .address = site->address, .size = 1 } };

	if (site->line_count) {
		loose.place = site->lines[0]->place;
		loose.call = site->lines[site->line_count - 1]->place;
	}
	site->body = &site->function->loose;
	array_push(&site->body->instructions, loose);
}

static void put_in_order(struct annotated_function *function)
{
	struct function_body *loose = &function->loose;
	size_t kept = 0;

	array_sort(&function->bodies, compare_bodies);
	array_sort(&loose->instructions, compare_addresses);
	array_for_each (instruction, &loose->instructions)
		if (!kept || compare_addresses(instruction, &loose->instructions.items[kept - 1]))
			loose->instructions.items[kept++] = *instruction;
	loose->instructions.count = kept;
}

struct cost annotation_finish(struct annotation *annotation)
{
	struct self_and_total matched = { 0 };

	array_for_each (site, &annotation->sites)
		if (site->body && !instruction_at(site->body, site->address))
			add_loose_address(site);
	array_for_each (function, &annotation->functions)
		put_in_order(*function);

	for (size_t id = 0; id < annotation->sets.count; id++) {
		const struct costed_sites *set = &annotation->sets.items[id];

		for (size_t i = 0; i < set->count; i++) {
			const struct annotated_site *site = &annotation->sites.items[set->sites[i]];

			if (counts(annotation, site->function))
				count(&matched, id, set->cost, false);
			if (site->body)
				count(&instruction_at(site->body, site->address)->costs, id,
				      set->cost, site->is_leaf);
		}
	}
	return matched.total;
}
