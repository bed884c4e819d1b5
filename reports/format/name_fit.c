#include "reports/format/name_fit.h"

#include "base/array.h"
#include "base/buffer.h"
#include "base/numbers.h"
#include "base/str.h"
#include "base/text/width.h"
#include "reports/format/name_ranks.h"
#include "symbolize/names/slice.h"

enum { DIFFERENCE_BYTES = 24 }; /* shown on each side of where two names part */

struct fitter {
	const char *ellipsis;
	struct arena *arena;
	ARRAY(uint8_t) ranks; /* of the name at hand, by byte */
	struct buffer text;
	size_t numbered;
};

static void rank_name(struct fitter *fitter, const char *name)
{
	fitter->ranks.count = strlen(name);
	array_reserve(&fitter->ranks, fitter->ranks.count);
	name_ranks_assign(name, fitter->ranks.count, fitter->ranks.items);
}

/* Puts the parts of at least this rank in fitter->text, and returns their width. */
static size_t render(struct fitter *fitter, const char *name, unsigned least)
{
	const uint8_t *ranks = fitter->ranks.items;
	size_t too_short_to_hide = width_of(fitter->ellipsis);

	fitter->text.size = 0;
	for (size_t start = 0, end = 0; start < fitter->ranks.count; start = end) {
		bool is_kept = ranks[start] >= least;
		while (end < fitter->ranks.count && (ranks[end] >= least) == is_kept)
			end++;
		if (is_kept || end - start <= too_short_to_hide)
			buffer_append(&fitter->text, name + start, end - start);
		else
			buffer_puts(&fitter->text, fitter->ellipsis);
	}
	return width_of(buffer_text(&fitter->text));
}

static bool is_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* Renders only `kept` essential characters: a third from the start, the rest from the end. */
static size_t render_ends(struct fitter *fitter, const char *name, const uint8_t *ranks,
			  size_t kept, size_t essential)
{
	size_t seen = 0;
	for (size_t i = 0; i < fitter->ranks.count; i++) {
		seen += ranks[i] == RANK_ESSENTIAL && !is_continuation(name[i]);
		bool in_middle = seen > kept / 3 && seen <= essential - (kept - kept / 3);
		fitter->ranks.items[i] = ranks[i] == RANK_ESSENTIAL && in_middle ? 0 : ranks[i];
	}
	return render(fitter, name, RANK_ESSENTIAL);
}

static void cut_middle(struct fitter *fitter, const char *name, size_t columns)
{
	AUTO_FREE uint8_t *ranks = mem_copy(fitter->ranks.items, fitter->ranks.count);
	size_t essential = 0;
	for (size_t i = 0; i < fitter->ranks.count; i++)
		essential += ranks[i] == RANK_ESSENTIAL && !is_continuation(name[i]);

	size_t fewest = 0;
	for (size_t most = MIN(essential, columns); fewest < most;) {
		size_t kept = most - (most - fewest) / 2;
		if (render_ends(fitter, name, ranks, kept, essential) <= columns)
			fewest = kept;
		else
			most = kept - 1;
	}
	render_ends(fitter, name, ranks, fewest, essential);
	fitter->text.size = width_head(fitter->text.data, columns);
}

/* The name must be ranked. */
static const char *shorten(struct fitter *fitter, const char *name, size_t columns)
{
	if (width_of(name) <= columns)
		return name;

	unsigned least = RANK_PARAMETERS + 1;
	while (least <= RANK_ESSENTIAL && render(fitter, name, least) > columns)
		least++;
	if (least > RANK_ESSENTIAL)
		cut_middle(fitter, name, columns);
	return arena_text(fitter->arena, fitter->text.data, fitter->text.size);
}

/* Raises the rank of the word at which the name parts from another. */
static void show_difference(struct fitter *fitter, const struct fitted_name *own, const char *other)
{
	const char *name = own->name;
	size_t reach = MIN((size_t)DIFFERENCE_BYTES, own->columns / 4);
	size_t at = 0;
	while (name[at] && name[at] == other[at])
		at++;

	size_t start = at;
	while (start && at - start < reach && is_identifier(name[start - 1]))
		start--;
	/* Where one list is longer, its next item says more than the comma does. */
	size_t end = name[at] == ',' ? at + 1 + (name[at + 1] == ' ') : at;
	while (end - at < reach && is_identifier(name[end]))
		end++;
	end += end == at && name[end];
	while (start && is_continuation(name[start]))
		start--;
	while (is_continuation(name[end]))
		end++;
	memset(fitter->ranks.items + start, RANK_DISTINCTIVE, end - start);
}

/* Rows that look the same, though they differ, in the order of their names. */
struct lookalikes {
	struct fitted_name **rows;
	size_t count;
};

/* The end of the run of rows from `first` that have its name. */
static size_t end_of_name(struct lookalikes group, size_t first)
{
	size_t end = first + 1;
	while (end < group.count && str_equal(group.rows[end]->name, group.rows[first]->name))
		end++;
	return end;
}

static void show_differences(struct fitter *fitter, struct lookalikes group)
{
	for (size_t first = 0, end; first < group.count; first = end) {
		end = end_of_name(group, first);
		for (size_t i = first; i < end; i++) {
			struct fitted_name *row = group.rows[i];
			rank_name(fitter, row->name);
			if (first > 0)
				show_difference(fitter, row, group.rows[first - 1]->name);
			if (end < group.count)
				show_difference(fitter, row, group.rows[end]->name);
			row->shown = shorten(fitter, row->name, row->columns);
		}
	}
}

/* The last resort. Numbers run on through the whole column, so no two names end up alike. */
static void number_rows(struct fitter *fitter, struct lookalikes group)
{
	for (size_t first = 0, end; first < group.count; first = end) {
		end = end_of_name(group, first);
		if (group.rows[first]->shown == group.rows[first]->name)
			continue;
		AUTO_FREE char *number = mem_printf(" #%zu", ++fitter->numbered);
		for (size_t i = first; i < end; i++) {
			struct fitted_name *row = group.rows[i];
			rank_name(fitter, row->name);
			const char *shorter = shorten(fitter, row->name,
						      saturating_sub(row->columns, strlen(number)));
			row->shown = arena_printf(fitter->arena, "%s%s", shorter, number);
		}
	}
}

static int compare_looks(const void *a, const void *b)
{
	const struct fitted_name *left = *(struct fitted_name *const *)a;
	const struct fitted_name *right = *(struct fitted_name *const *)b;
	int order = strcmp(left->shown, right->shown);
	return order ? order : strcmp(left->name, right->name);
}

static void separate_lookalikes(struct fitter *fitter, struct fitted_name **rows, size_t count,
				void (*separate)(struct fitter *, struct lookalikes))
{
	qsort(rows, count, sizeof(*rows), compare_looks);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && str_equal(rows[end]->shown, rows[first]->shown))
			end++;
		if (!str_equal(rows[first]->name, rows[end - 1]->name))
			separate(fitter, (struct lookalikes){ rows + first, end - first });
	}
}

void name_fit_all(struct fitted_name *names, size_t count, const char *ellipsis,
		  struct arena *arena)
{
	struct fitter fitter = { .ellipsis = ellipsis, .arena = arena };
	AUTO_FREE struct fitted_name **rows = mem_zeroed(count, sizeof(*rows));

	for (size_t i = 0; i < count; i++) {
		rows[i] = &names[i];
		rank_name(&fitter, names[i].name);
		names[i].shown = shorten(&fitter, names[i].name, names[i].columns);
	}
	separate_lookalikes(&fitter, rows, count, show_differences);
	separate_lookalikes(&fitter, rows, count, number_rows);
	array_free(&fitter.ranks);
	buffer_deinit(&fitter.text);
}
