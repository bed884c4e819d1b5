#include "symbolize/names/rust.h"

#include "base/buffer.h"
#include "base/str.h"
#include "symbolize/names/slice.h"

enum { NESTING_MAX = 16, HASH_DIGITS = 16 };

static bool has_legacy_hash(const char *raw)
{
	for (const char *at = raw; (at = strstr(at, "17h")); at++) {
		struct slice rest = slice_of(at + strlen("17h"));
		if (slice_take_leading(&rest, is_hex_digit) == HASH_DIGITS && *rest.start == 'E')
			return true;
	}
	return false;
}

bool rust_is_function(const char *raw, const char *full)
{
	if (!str_equal(raw, full))
		return str_starts_with(raw, "_R") || has_legacy_hash(raw);
	return (*full == '<' && strstr(full, ">::")) || strstr(full, "{closure#") ||
	       (strstr(full, "::<") && !strstr(full, "::<lambda") && !strstr(full, "::<unnamed"));
}

/* Where `word` first stands outside angle brackets, or else the end. */
static const char *find_outside_brackets(struct slice text, const char *word)
{
	size_t depth = 0;

	while (slice_length(text)) {
		struct slice here = text;

		if (slice_take_prefix(&text, "->"))
			continue;
		if (!depth && slice_take_prefix(&here, word))
			break;
		depth += *text.start == '<';
		depth -= depth && *text.start == '>';
		text.start++;
	}
	return text.start;
}

/* Returns what precedes `word`, and leaves what follows it. */
static struct slice take_until(struct slice *text, const char *word)
{
	struct slice before = { text->start, find_outside_brackets(*text, word) };

	text->start = before.end;
	slice_take_prefix(text, word);
	return before;
}

struct rust_speller {
	enum rust_form form;
	struct buffer text;
	unsigned depth;
};

static void spell_path(struct rust_speller *speller, struct slice path);

/* The trait is empty for a type's own methods. */
static void spell_impl(struct rust_speller *speller, struct slice type, struct slice trait)
{
	if (!slice_length(trait) || speller->form == RUST_BY_TYPE) {
		spell_path(speller, type);
	} else if (speller->form == RUST_BY_TRAIT) {
		spell_path(speller, trait);
	} else {
		buffer_putc(&speller->text, '<');
		spell_path(speller, type);
		buffer_puts(&speller->text, " as ");
		spell_path(speller, trait);
		buffer_putc(&speller->text, '>');
	}
}

/* The legacy mangling writes an impl in another module as "module::<impl Trait for Type>". */
static void spell_foreign_impl(struct rust_speller *speller, struct slice impl)
{
	struct slice first = take_until(&impl, " for ");

	if (slice_length(impl))
		spell_impl(speller, impl, first);
	else
		spell_impl(speller, first, impl);
}

/* Both manglings keep this function's argument, and only v0 has spaces after its commas. */
static void spell_dropped_type(struct rust_speller *speller, struct slice type)
{
	buffer_putc(&speller->text, '<');
	for (const char *at = type.start; at < type.end; at++)
		if (*at != ' ' || at[-1] != ',')
			buffer_putc(&speller->text, *at);
	buffer_putc(&speller->text, '>');
}

static bool take_numbered(struct slice *text, const char *opening)
{
	struct slice rest = *text;

	if (!slice_take_prefix(&rest, opening) || !slice_take_leading(&rest, is_digit) ||
	    !slice_take_prefix(&rest, "}"))
		return false;
	*text = rest;
	return true;
}

static void spell_path(struct rust_speller *speller, struct slice path)
{
	struct buffer *text = &speller->text;
	size_t start = text->size;

	if (speller->depth == NESTING_MAX)
		return;
	speller->depth++;
	if (slice_take_prefix(&path, "<")) {
		struct slice trait = take_until(&path, ">");
		struct slice type = take_until(&trait, " as ");
		spell_impl(speller, type, trait);
	}
	while (slice_length(path)) {
		if (slice_take_prefix(&path, "::<impl ")) {
			text->size = start;
			spell_foreign_impl(speller, take_until(&path, ">"));
		} else if (slice_take_prefix(&path, "::<") || slice_take_prefix(&path, "<")) {
			struct slice arguments = take_until(&path, ">");
			if (speller->form == RUST_BY_BOTH &&
			    str_ends_with(buffer_text(text), "::drop_in_place"))
				spell_dropped_type(speller, arguments);
		} else if (take_numbered(&path, "{closure#")) {
			buffer_puts(text, "{{closure}}");
		} else if (take_numbered(&path, "::{shim:vtable#")) {
			buffer_puts(text, "{{vtable.shim}}");
		} else {
			buffer_putc(text, *path.start++);
		}
	}
	speller->depth--;
}

char *rust_spell(const char *name, enum rust_form form)
{
	struct rust_speller speller = { .form = form };

	spell_path(&speller, slice_of(name));
	return buffer_release(&speller.text);
}

/* In v0, "Y" marks a method that the trait itself defines. "I" and "N" wrap the path around it. */
enum rust_form rust_legacy_form(const char *raw)
{
	if (!str_starts_with(raw, "_R"))
		return RUST_BY_BOTH;

	const char *at = raw + strlen("_R");
	while (*at == 'I' || (*at == 'N' && at[1]))
		at += *at == 'I' ? 1 : 2;
	return *at == 'Y' ? RUST_BY_TRAIT : RUST_BY_BOTH;
}

/* Takes "<T>" or "<K, V>". By convention, a type parameter is one capital letter. */
static bool take_type_parameters(struct slice *text)
{
	struct slice rest = *text;

	if (!slice_take_prefix(&rest, "<"))
		return false;
	do {
		if (slice_take_leading(&rest, is_upper) != 1)
			return false;
	} while (slice_take_prefix(&rest, ", ") || slice_take_prefix(&rest, ","));
	if (!slice_take_prefix(&rest, ">"))
		return false;
	*text = rest;
	return true;
}

char *rust_drop_type_parameters(const char *text)
{
	struct buffer kept = { 0 };

	for (struct slice rest = slice_of(text); slice_length(rest);)
		if (!kept.size || !take_type_parameters(&rest))
			buffer_putc(&kept, *rest.start++);
	return buffer_release(&kept);
}
