#include "reports/shared/name_warnings.h"

#include "base/interner.h"
#include "base/str.h"
#include "query/match/sets.h"
#include "symbolize/names/llvm_demangler.h"
#include "symbolize/names/names.h"

enum { NAMES_LISTED = 3, NAME_BYTES_LISTED = 120, FOLDED_PERCENT_MIN = 1 };

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorts the names, and appends "a, b, c and 4 more". Returns how many are distinct. */
static size_t list_names(struct buffer *text, string_list *names)
{
	size_t distinct = 0;

	array_sort(names, compare_texts);
	for (size_t i = 0; i < names->count; i++) {
		const char *name = names->items[i];

		if ((i && str_equal(name, names->items[i - 1])) || distinct++ >= NAMES_LISTED)
			continue;
		buffer_printf(text, "%s%.*s%s", i ? ", " : "", NAME_BYTES_LISTED, name,
			      strlen(name) > NAME_BYTES_LISTED ? "..." : "");
	}
	if (distinct > NAMES_LISTED)
		buffer_printf(text, " and %zu more", distinct - NAMES_LISTED);
	return distinct;
}

/* As f is of __f, f.localalias and its variant f.avx2. */
static bool is_same_function(const char *a, const char *b)
{
	a += strspn(a, "_");
	b += strspn(b, "_");

	size_t length = strcspn(a, ".");
	return length == strcspn(b, ".") && strncmp(a, b, length) == 0;
}

/* The aliases in a system's libraries are other names for one function, and so are no news. */
static string_list other_functions(const struct frame *frame)
{
	string_list names = { 0 };

	if (sets_of_frame(frame) & ~(1U << SET_STL | 1U << SET_ATOMICS))
		return names;
	for (size_t i = 0; i < frame->alias_count; i++)
		if (!is_same_function(frame->aliases[i].qualified, frame->qualified))
			array_push(&names, frame->aliases[i].qualified);
	return names;
}

bool *folded_functions_mark(const struct query *query)
{
	const struct frame_table *frames = query->frames;
	uint32_t count = frame_table_count(frames);
	AUTO_FREE bool *by_name = mem_zeroed(count, sizeof(*by_name));
	bool has_any = false;

	for (uint32_t id = 0; id < count; id++) {
		const struct frame *frame = frame_table_get(frames, id);
		string_list names =
			frame->alias_count ? other_functions(frame) : (string_list){ 0 };

		if (names.count)
			has_any = by_name[frame->name_id] = true;
		array_free(&names);
	}
	if (!has_any)
		return NULL;

	bool *by_frame = mem_zeroed(count, sizeof(*by_frame));
	for (uint32_t id = 0; id < count; id++)
		by_frame[id] = by_name[frame_table_get(frames, id)->name_id];
	return by_frame;
}

void folded_functions_add(struct folded_functions *folded, uint32_t frame, uint64_t weight)
{
	if (frame >= folded->weights.count)
		array_extend(&folded->weights, frame + 1);
	folded->weights.items[frame] = saturating_add(folded->weights.items[frame], weight);
}

/* A function can have many frames, and a row stands for it by any of them. */
struct folded_function {
	uint64_t weight;
	const struct frame *frame;
	string_list others;
};

static int compare_functions(const void *left, const void *right)
{
	const struct folded_function *a = left, *b = right;
	int order = COMPARE(b->weight, a->weight);

	return order ? order : strcmp(a->frame->shown, b->frame->shown);
}

typedef ARRAY(struct folded_function) folded_list;

static folded_list gather_functions(const struct folded_functions *folded)
{
	const struct frame_table *frames = folded->query->frames;
	uint32_t count = frame_table_count(frames);
	AUTO_FREE uint64_t *weights = mem_zeroed(count, sizeof(*weights)); /* by name id */
	AUTO_FREE size_t *positions =
		mem_zeroed(count, sizeof(*positions)); /* likewise, plus one */
	uint64_t least =
		query_result_total(&folded->query->result)->cost.weight / 100 * FOLDED_PERCENT_MIN;
	folded_list list = { 0 };

	for (uint32_t id = 0; id < folded->weights.count; id++) {
		uint64_t *weight = &weights[frame_table_get(frames, id)->name_id];
		*weight = saturating_add(*weight, folded->weights.items[id]);
	}
	for (uint32_t id = 0; id < count; id++) {
		const struct frame *frame = frame_table_get(frames, id);
		size_t *position = &positions[frame->name_id];

		if (!frame->alias_count || weights[frame->name_id] <= least)
			continue;
		string_list others = other_functions(frame);
		if (others.count && !*position) {
			array_push(&list,
				   (struct folded_function){ .weight = weights[frame->name_id],
							     .frame = frame });
			*position = list.count;
		}
		array_for_each (name, &others)
			array_push(&list.items[*position - 1].others, *name);
		array_free(&others);
	}
	array_sort(&list, compare_functions);
	return list;
}

void folded_functions_warn(struct folded_functions *folded)
{
	folded_list list = gather_functions(folded);
	AUTO_BUFFER struct buffer text = { 0 };

	for (size_t i = 0; i < MIN(list.count, (size_t)NAMES_LISTED); i++) {
		buffer_printf(&text, "%s%.*s is also ", i ? "; " : "", NAME_BYTES_LISTED,
			      list.items[i].frame->qualified);
		list_names(&text, &list.items[i].others);
	}
	if (list.count)
		warn(&folded->query->result.warnings, WARN_FOLDED_FUNCTIONS, .count = list.count,
		     .detail = buffer_text(&text));
	array_for_each (function, &list)
		array_free(&function->others);
	array_free(&list);
	array_free(&folded->weights);
}

void warn_of_mangled_names(struct query *query)
{
	const struct frame_table *frames = query->frames;
	AUTO_BUFFER struct buffer text = { 0 };
	string_list names = { 0 };

	if (frame_table_naming(frames)->style == NAMES_RAW)
		return;
	for (uint32_t id = 0; id < frame_table_count(frames); id++) {
		const struct frame *frame = frame_table_get(frames, id);

		if (!(frame->key.flags & (FRAME_LABEL | FRAME_INLINED)) &&
		    str_starts_with(frame->full, "_Z"))
			array_push(&names, frame->full);
	}

	size_t count = list_names(&text, &names);
	if (count)
		warn(&query->result.warnings,
		     llvm_demangler_is_present() ? WARN_MANGLED_NAMES : WARN_NO_LLVM_DEMANGLER,
		     .count = count, .detail = buffer_text(&text));
	array_free(&names);
}
