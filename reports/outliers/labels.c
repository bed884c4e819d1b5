#include "reports/outliers/labels.h"

#include "base/interner.h"
#include "base/str.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* NULL if it finds nothing. */
static const char *find_label(const pcre2_code *code, const char *text, struct arena *arena)
{
	pcre2_match_data *match = pcre2_match_data_create_from_pattern(code, NULL);
	if (!match)
		mem_exhausted();

	int found = pcre2_match(code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL);
	const PCRE2_SIZE *span = pcre2_get_ovector_pointer(match) + (found > 1 ? 2 : 0);
	const char *label = found > 0 && span[0] < span[1] ?
				    arena_text(arena, text + span[0], span[1] - span[0]) :
				    NULL;

	pcre2_match_data_free(match);
	return label;
}

static bool replace_path(const pcre2_code *code, const char **path, struct interner *seen,
			 struct arena *arena, struct error *err)
{
	const char *label = find_label(code, path_basename(*path), arena);
	size_t known = interner_count(seen);

	label = label ? label : find_label(code, *path, arena);
	if (!label)
		return error_set(err, ERROR_USAGE, "--label finds nothing in %s", *path);
	if (interner_add_string(seen, label) < known)
		return error_set(err, ERROR_USAGE,
				 "--label gives '%s' for %s and for an earlier file too", label,
				 *path);
	*path = label;
	return true;
}

bool labels_extract(const char *regex, string_list *paths, struct arena *arena, struct error *err)
{
	int fault;
	PCRE2_SIZE offset;
	pcre2_code *code =
		pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED, 0, &fault, &offset, NULL);

	if (!code) {
		char message[256];
		pcre2_get_error_message(fault, (PCRE2_UCHAR *)message, sizeof(message));
		return error_set(err, ERROR_USAGE, "--label '%s': %s", regex, message);
	}

	struct interner seen = { 0 };
	bool ok = true;
	for (size_t i = 0; ok && i < paths->count; i++)
		ok = replace_path(code, &paths->items[i], &seen, arena, err);
	interner_deinit(&seen);
	pcre2_code_free(code);
	return ok;
}

/* -1 for a label that is no number. */
static long long number_of(const char *label)
{
	enum { DIGITS_MAX = 18 };
	size_t digits = strspn(label, "0123456789");

	return digits && digits <= DIGITS_MAX && !label[digits] ? strtoll(label, NULL, 10) : -1;
}

static bool follows(const char *earlier, const char *later)
{
	return number_of(earlier) >= 0 && number_of(later) == number_of(earlier) + 1;
}

void labels_append_ranges(const string_list *labels, struct buffer *text)
{
	for (size_t first = 0, end; first < labels->count; first = end) {
		for (end = first + 1;
		     end < labels->count && follows(labels->items[end - 1], labels->items[end]);)
			end++;
		buffer_printf(text, "%s%s", first ? "," : "", labels->items[first]);
		if (end > first + 1)
			buffer_printf(text, "-%s", labels->items[end - 1]);
	}
}
