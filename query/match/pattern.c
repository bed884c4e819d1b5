#include "query/match/pattern.h"

#include "base/str.h"
#include "base/text/suggest.h"
#include "base/text/utf8.h"
#include "query/match/regex.h"
#include "query/match/sets.h"
#include "query/match/spellings.h"
#include "symbolize/frame_table.h"
#include "symbolize/names/names.h"
#include "symbolize/names/rust.h"
#include "symbolize/names/slice.h"

const char *const pattern_set_names[SET_COUNT] = {
	[SET_ALLOC] = "@alloc",	    [SET_LIBC] = "@libc",	[SET_STL] = "@stl",
	[SET_ATOMICS] = "@atomics", [SET_LOCKS] = "@locks",	[SET_PLT] = "@plt",
	[SET_KERNEL] = "@kernel",   [SET_RUNTIME] = "@runtime",
};

enum form { FORM_EXACT, FORM_REGEX, FORM_BINARY, FORM_TEXT };

static const char *const form_prefixes[] = {
	[FORM_EXACT] = "=",
	[FORM_REGEX] = "re:",
	[FORM_BINARY] = "bin:",
	[FORM_TEXT] = "",
};

struct alternative {
	enum form form;
	char *text;	 /* after the prefix */
	char *rust_text; /* the same without type parameters */
	struct regex *regex;
};

struct pattern {
	enum pattern_use use;
	ARRAY(struct alternative) alternatives;
	unsigned wanted_sets; /* the bit 1 << set for each */
	char *description;
};

/* SET_COUNT if there is none. */
static enum builtin_set find_set(const char *name)
{
	enum builtin_set set = 0;
	while (set < SET_COUNT && !str_equal(name, pattern_set_names[set]))
		set++;
	return set;
}

static bool refuse_unknown_set(const char *typed, struct error *err)
{
	AUTO_FREE char *near = suggest(typed, pattern_set_names, SET_COUNT);
	AUTO_BUFFER struct buffer all = { 0 };

	for (size_t i = 0; i < SET_COUNT; i++)
		buffer_printf(&all, " %s", pattern_set_names[i]);
	if (*near)
		return error_set(err, ERROR_USAGE, "no such set%s", near);
	return error_set(err, ERROR_USAGE, "no such set; there are%s", buffer_text(&all));
}

static bool add_set(struct pattern *pattern, const char *typed, struct error *err)
{
	enum builtin_set set = find_set(typed);
	if (set == SET_COUNT)
		return refuse_unknown_set(typed, err);

	pattern->wanted_sets |= 1U << set;
	return true;
}

static bool has_sets(enum pattern_use use)
{
	return use == PATTERN_FOR_FRAMES || use == PATTERN_FOR_SKIPPING;
}

static bool add_alternative(struct pattern *pattern, const char *typed, struct error *err)
{
	enum form form = pattern->use == PATTERN_PLAIN_SUBSTRING ? FORM_TEXT : FORM_EXACT;
	while (form != FORM_TEXT && !str_starts_with(typed, form_prefixes[form]))
		form++;
	const char *text = typed + strlen(form_prefixes[form]);

	if (!*text)
		return error_set(err, ERROR_USAGE, "it is empty");
	if (pattern->use == PATTERN_FOR_TEXT &&
	    (form == FORM_BINARY || find_set(typed) < SET_COUNT))
		return error_set(err, ERROR_USAGE,
				 "this form is for functions; here use text, =name or re:REGEX");
	if (has_sets(pattern->use) && *typed == '@')
		return add_set(pattern, typed, err);

	struct regex *regex = NULL;
	if (form == FORM_REGEX) {
		regex = regex_compile(text, err);
		if (!regex)
			return false;
	}
	array_push(&pattern->alternatives,
		   (struct alternative){ .form = form,
					 .text = mem_strdup(text),
					 .rust_text = rust_drop_type_parameters(text),
					 .regex = regex });
	return true;
}

static char *describe(const char *const *texts, size_t count)
{
	struct buffer description = { 0 };
	for (size_t i = 0; i < count; i++) {
		buffer_puts(&description, i ? " or '" : "'");
		utf8_append_printable(&description, texts[i]);
		buffer_putc(&description, '\'');
	}
	return buffer_release(&description);
}

struct pattern *pattern_compile(const char *const *texts, size_t count, enum pattern_use use,
				struct error *err)
{
	struct pattern *pattern = mem_zeroed(1, sizeof(*pattern));
	pattern->use = use;
	pattern->description = describe(texts, count);

	for (size_t i = 0; i < count; i++) {
		if (add_alternative(pattern, texts[i], err))
			continue;
		AUTO_FREE char *quoted = describe(&texts[i], 1);
		error_add_context(err, "pattern %.300s", quoted);
		pattern_destroy(pattern);
		return NULL;
	}
	return pattern;
}

void pattern_destroy(struct pattern *pattern)
{
	if (!pattern)
		return;
	array_for_each (alternative, &pattern->alternatives) {
		free(alternative->text);
		free(alternative->rust_text);
		regex_destroy(alternative->regex);
	}
	array_free(&pattern->alternatives);

	free(pattern->description);
	free(pattern);
}

static bool matches_text(const struct alternative *alternative, const char *text)
{
	if (alternative->form == FORM_REGEX)
		return regex_finds(alternative->regex, text);
	if (alternative->form == FORM_EXACT)
		return str_equal(text, alternative->text);
	return strstr(text, alternative->text) != NULL;
}

/* Matches text or =name. Parameters count only for =name, or if the text has a parenthesis. */
static bool matches_names(const struct alternative *alternative, const char *qualified,
			  const char *full)
{
	bool reads_full = alternative->form == FORM_EXACT || strchr(alternative->text, '(');
	return matches_text(alternative, qualified) ||
	       (reads_full && matches_text(alternative, full));
}

/* Matches the name that --rename or --names raw shows, with the same rule for parameters. */
static bool matches_shown(const struct alternative *alternative, const struct frame *frame)
{
	if (!strstr(frame->shown, alternative->text) || str_equal(frame->shown, frame->full) ||
	    str_equal(frame->shown, frame->qualified))
		return false;
	if (frame->key.raw && str_equal(frame->shown, frame->key.raw))
		return matches_text(alternative, frame->shown) &&
		       !strstr(frame->full, alternative->text);

	AUTO_FREE char *qualified = name_qualify(frame->shown);
	return matches_names(alternative, qualified, frame->shown);
}

/* The "[libdraw.so]" of an unresolved frame is a placeholder, which text must not match. */
static bool has_name(const struct frame *frame)
{
	return frame->key.raw || frame->key.flags & FRAME_MARK;
}

static bool is_nameless_place(const struct alternative *alternative)
{
	return (alternative->form == FORM_TEXT || alternative->form == FORM_EXACT) &&
	       strstr(alternative->text, "+0x");
}

/*
 * Of "[postgres+0x4c1a0]", a part would match by chance. So the text must be all of it, with or
 * without the brackets, or the name of its function or, after "=", of its binary.
 */
static bool matches_nameless(const struct alternative *alternative, const struct frame_key *key)
{
	const uint64_t places[] = { key->nameless_address, key->nameless_start, 0 };
	const char *text = alternative->text;
	bool is_found = false;

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		AUTO_FREE char *name = frame_name_of_nameless(key->binary, places[i]);

		if (places[i] || alternative->form == FORM_EXACT)
			is_found |= str_equal(name, text) ||
				    (places[i] && strlen(name) == strlen(text) + 2 &&
				     str_starts_with(name + 1, text));
	}
	return is_found;
}

static bool matches_frame(const struct alternative *alternative, const struct frame *frame)
{
	if (alternative->form == FORM_BINARY)
		return (frame->key.binary && matches_text(alternative, frame->key.binary)) ||
		       (frame->key.other_path && matches_text(alternative, frame->key.other_path));
	if (alternative->form == FORM_REGEX)
		return has_name(frame) && matches_text(alternative, frame->full);
	if (frame_nameless_place(&frame->key) && matches_nameless(alternative, &frame->key))
		return true;
	if ((has_name(frame) || alternative->form == FORM_EXACT) &&
	    matches_names(alternative, frame->qualified, frame->full))
		return true;
	return matches_shown(alternative, frame);
}

static bool matches_alias(const struct alternative *alternative, const struct frame_alias *alias)
{
	if (alternative->form == FORM_REGEX)
		return matches_text(alternative, alias->full);
	return matches_names(alternative, alias->qualified, alias->full);
}

static bool matches_spelling(struct alternative alternative, const struct source_spelling *spelling)
{
	if (spelling->is_rust)
		alternative.text = alternative.rust_text;
	return matches_text(&alternative, spelling->text);
}

static bool matches_other_name(const struct alternative *alternative, const struct frame *frame,
			       const spelling_list *spellings)
{
	if (alternative->form == FORM_BINARY)
		return false;
	for (size_t i = 0; i < frame->alias_count; i++)
		if (matches_alias(alternative, &frame->aliases[i]))
			return true;
	array_for_each (spelling, spellings)
		if (matches_spelling(*alternative, spelling))
			return true;
	return false;
}

static bool any_matches(const struct alternative *alternatives, size_t count,
			const struct frame *frame)
{
	spelling_list spellings = spellings_of(frame);
	size_t i = 0;

	while (i < count && !matches_frame(&alternatives[i], frame) &&
	       !matches_other_name(&alternatives[i], frame, &spellings))
		i++;
	spellings_free(&spellings);
	return i < count;
}

bool pattern_matches_frame(const struct pattern *pattern, const struct frame *frame)
{
	if (pattern->use == PATTERN_PLAIN_SUBSTRING)
		return pattern_matches_text(pattern, has_name(frame) ? frame->full : "unknown");
	if (pattern->wanted_sets && sets_of_frame(frame) & pattern->wanted_sets)
		return true;
	return pattern->alternatives.count &&
	       any_matches(pattern->alternatives.items, pattern->alternatives.count, frame);
}

bool pattern_names_frame(const struct pattern *pattern, const struct frame *frame)
{
	if (!has_sets(pattern->use))
		return false;
	array_for_each (alternative, &pattern->alternatives)
		if (alternative->form != FORM_BINARY && any_matches(alternative, 1, frame))
			return true;
	return pattern->wanted_sets && sets_of_frame(frame) & pattern->wanted_sets;
}

bool pattern_names_nameless_code(const struct pattern *pattern)
{
	array_for_each (alternative, &pattern->alternatives)
		if (has_sets(pattern->use) && is_nameless_place(alternative))
			return true;
	return false;
}

bool pattern_has_set(const struct pattern *pattern, enum builtin_set set)
{
	return pattern->wanted_sets & 1U << set;
}

/* The alternatives, and then a part for each set. */
size_t pattern_part_count(const struct pattern *pattern)
{
	return pattern->alternatives.count + SET_COUNT;
}

static const struct alternative *alternative_of(struct pattern_part part)
{
	return &part.pattern->alternatives.items[part.index];
}

bool pattern_part_is_set(struct pattern_part part)
{
	return part.index >= part.pattern->alternatives.count;
}

static unsigned set_of(struct pattern_part part)
{
	return part.pattern->wanted_sets & 1U << (part.index - part.pattern->alternatives.count);
}

bool pattern_part_asks_for_function(struct pattern_part part)
{
	const unsigned in_headers =
		1U << SET_ALLOC | 1U << SET_STL | 1U << SET_ATOMICS | 1U << SET_LOCKS;

	if (part.pattern->use != PATTERN_FOR_FRAMES)
		return false;
	if (pattern_part_is_set(part))
		return set_of(part) & in_headers;
	return alternative_of(part)->form != FORM_BINARY &&
	       !is_nameless_place(alternative_of(part));
}

bool pattern_part_matches(struct pattern_part part, const struct frame *frame)
{
	return pattern_part_is_set(part) ? sets_of_frame(frame) & set_of(part) :
					   any_matches(alternative_of(part), 1, frame);
}

/* What follows a bracket or a space may be the demangler's own words, such as "lambda". */
char *pattern_part_word(struct pattern_part part)
{
	bool has_text = !pattern_part_is_set(part) && alternative_of(part)->form != FORM_REGEX;
	const char *text = has_text ? alternative_of(part)->text : "";
	struct slice rest = { text, text + strcspn(text, "({< ") };
	struct slice longest = { text, text };

	while (slice_length(rest)) {
		const char *start = rest.start;

		if (!slice_take_leading(&rest, is_identifier))
			rest.start++;
		else if ((size_t)(rest.start - start) > slice_length(longest))
			longest = (struct slice){ start, rest.start };
	}
	return mem_strndup(longest.start, slice_length(longest));
}

bool pattern_matches_text(const struct pattern *pattern, const char *text)
{
	array_for_each (alternative, &pattern->alternatives)
		if (alternative->form != FORM_BINARY && matches_text(alternative, text))
			return true;
	return false;
}

const char *pattern_describe(const struct pattern *pattern)
{
	return pattern->description;
}

bool pattern_gave_up(const struct pattern *pattern)
{
	array_for_each (alternative, &pattern->alternatives)
		if (alternative->regex && regex_gave_up(alternative->regex))
			return true;
	return false;
}
