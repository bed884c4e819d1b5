#include "reports/wording.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "base/str.h"
#include "reports/format/units.h"

enum { FACTS_LISTED = 3, SHORT_TEXT_BYTES = 60 };

static void expand(struct buffer *out, const char *words, const struct warning *warning);

static void put_fact(struct buffer *out, const struct warning *warning)
{
	expand(out, wording_of(warning->kind)->fact, warning);
}

static void put_remedy(struct buffer *out, const struct warning *warning)
{
	if (wording_of(warning->kind)->remedy)
		expand(out, wording_of(warning->kind)->remedy, warning);
}

static char *remedy_text(const struct warning *warning)
{
	struct buffer text = { 0 };

	put_remedy(&text, warning);
	return buffer_release(&text);
}

static void put_message(struct buffer *out, const struct warning *warning)
{
	AUTO_FREE char *remedy = remedy_text(warning);

	if (warning->context)
		buffer_printf(out, "%s: ", warning->context);
	put_fact(out, warning);
	if (*remedy)
		buffer_printf(out, "; %s", remedy);
}

static void put_fact_and_remedy(struct buffer *out, const struct warning *warning)
{
	AUTO_FREE char *remedy = remedy_text(warning);

	put_fact(out, warning);
	if (*remedy)
		buffer_printf(out, " (%s)", remedy);
}

static bool share_a_remedy(const struct warning *causes, size_t count)
{
	AUTO_FREE char *first = count ? remedy_text(causes) : NULL;

	for (size_t i = 1; i < count; i++) {
		AUTO_FREE char *other = remedy_text(&causes[i]);
		if (!str_equal(first, other))
			return false;
	}
	return true;
}

static void put_counted(struct buffer *out, const struct warning *cause)
{
	buffer_printf(out, "%" PRIu64 " because ", cause->count);
	put_fact_and_remedy(out, cause);
}

static void put_each(struct buffer *out, const struct warning *causes, size_t count,
		     const char *separator, void (*put)(struct buffer *, const struct warning *))
{
	for (size_t i = 0; i < count; i++) {
		buffer_puts(out, i ? separator : "");
		put(out, &causes[i]);
	}
}

static bool put_causes(struct buffer *out, const char *form, const struct warning *warning)
{
	size_t count = warning->cause_count;
	bool has_one_remedy = share_a_remedy(warning->causes, MIN(count, FACTS_LISTED));

	if (!*form) {
		put_each(out, warning->causes, count, "; ", put_message);
	} else if (str_equal(form, "counted")) {
		put_each(out, warning->causes, count, "; ", put_counted);
	} else if (str_equal(form, "remedy")) {
		put_each(out, warning->causes, count && has_one_remedy, "", put_remedy);
	} else if (str_equal(form, "facts")) {
		put_each(out, warning->causes, MIN(count, FACTS_LISTED), ", ",
			 has_one_remedy ? put_fact : put_fact_and_remedy);
		if (count > FACTS_LISTED)
			buffer_printf(out, ", and %zu more (see `perfsift binaries`)",
				      count - FACTS_LISTED);
	} else {
		return false;
	}
	return true;
}

static bool put_number(struct buffer *out, const char *form, uint64_t number, uint64_t total)
{
	const char *bar = strchr(form, '|');

	if (!*form)
		buffer_printf(out, "%" PRIu64, number);
	else if (bar && number == 1)
		buffer_append(out, form, (size_t)(bar - form));
	else if (bar)
		buffer_puts(out, bar + 1);
	else if (str_equal(form, "share"))
		buffer_printf(out, "%.1f", percent_of(number, total));
	else if (str_equal(form, "grouped"))
		buffer_puts(out, units_count(number).text);
	else if (str_equal(form, "bytes"))
		buffer_puts(out, units_bytes(number).text);
	else if (str_equal(form, "duration"))
		buffer_puts(out, units_duration(number).text);
	else if (str_equal(form, "ms"))
		buffer_printf(out, "%.3f", (double)number / 1e6);
	else
		return false;
	return true;
}

static bool put_text(struct buffer *out, const char *form, const char *text)
{
	if (*form && !str_equal(form, "short"))
		return false;
	if (text)
		buffer_append(out, text, *form ? strnlen(text, SHORT_TEXT_BYTES) : strlen(text));
	return true;
}

/* False if there is no such field or form. */
static bool put_field(struct buffer *out, const char *name, const char *form,
		      const struct warning *warning)
{
	const struct warning_field *field = warning_fields;

	if (str_equal(name, "causes"))
		return put_causes(out, form, warning);
	while (field->name && !str_equal(field->name, name))
		field++;
	if (!field->name)
		return false;

	const void *value = (const char *)warning + field->offset;
	if (field->type == WARNING_TEXT)
		return put_text(out, form, *(const char *const *)value);
	if (field->type == WARNING_NUMBER)
		return put_number(out, form, *(const uint64_t *)value, warning->total);
	if (!*form)
		buffer_printf(out, "%.0f", *(const double *)value);
	return !*form;
}

/* An unknown placeholder stays as it is, which is how the tests find one. */
static void expand(struct buffer *out, const char *words, const struct warning *warning)
{
	const char *open;
	const char *close;

	while ((open = strchr(words, '{')) && (close = strchr(open, '}'))) {
		AUTO_FREE char *name = mem_printf("%.*s", (int)(close - open - 1), open + 1);
		char *form = name + strcspn(name, ":");

		if (*form)
			*form++ = '\0';
		buffer_append(out, words, (size_t)(open - words));
		words = close + 1;
		if (!put_field(out, name, form, warning))
			buffer_append(out, open, (size_t)(words - open));
	}
	buffer_puts(out, words);
}

char *warning_message(const struct warning *warning)
{
	struct buffer text = { 0 };

	put_message(&text, warning);
	return buffer_release(&text);
}

const char *warning_fact(const struct warning *warning, struct arena *arena)
{
	AUTO_BUFFER struct buffer text = { 0 };

	put_fact(&text, warning);
	return arena_strdup(arena, buffer_text(&text));
}

const char *warning_remedy(const struct warning *warning, struct arena *arena)
{
	AUTO_BUFFER struct buffer text = { 0 };

	put_remedy(&text, warning);
	return arena_strdup(arena, buffer_text(&text));
}

bool warning_refuse(const struct warning *damage, struct error *err)
{
	AUTO_FREE char *message = warning_message(damage);

	/* What follows the semicolon says how it would have been read, in stored words too. */
	return error_set(err, ERROR_CORRUPT, "refused as damaged: %.*s", (int)strcspn(message, ";"),
			 message);
}
