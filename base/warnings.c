#include "base/warnings.h"

#include <string.h>

#include "base/str.h"

static const struct {
	const char *key;
	bool is_damage;
} kinds[WARN_KIND_COUNT] = {
#define WARNING(kind, name) [kind] = { .key = (name) },
#define DAMAGE(kind, name) [kind] = { .key = (name), .is_damage = true },
#include "base/warning_kinds.def"
};

#define FIELD(field, of_type) \
	.name = #field, .type = (of_type), .offset = offsetof(struct warning, field)

const struct warning_field warning_fields[] = {
	{ FIELD(path, WARNING_TEXT) },
	{ FIELD(other_path, WARNING_TEXT) },
	{ FIELD(name, WARNING_TEXT) },
	{ FIELD(other_name, WARNING_TEXT) },
	{ FIELD(detail, WARNING_TEXT) },
	{ FIELD(other_detail, WARNING_TEXT) },
	{ FIELD(context, WARNING_TEXT) },
	{ FIELD(count, WARNING_NUMBER) },
	{ FIELD(other_count, WARNING_NUMBER) },
	{ FIELD(total, WARNING_NUMBER) },
	{ FIELD(offset, WARNING_NUMBER) },
	{ FIELD(amount, WARNING_NUMBER) },
	{ FIELD(low, WARNING_NUMBER) },
	{ FIELD(high, WARNING_NUMBER) },
	{ FIELD(percent, WARNING_PERCENT) },
	{ FIELD(other_percent, WARNING_PERCENT) },
	{ 0 },
};

const char *warning_kind_key(enum warning_kind kind)
{
	return kinds[kind].key;
}

const char *warning_key(const struct warning *warning)
{
	if (warning->kind == WARN_STORED || warning->kind == WARN_STORED_DAMAGE)
		return warning->name;
	return kinds[warning->kind == WARN_SEVERAL ? warning->causes->kind : warning->kind].key;
}

bool warning_is_damage(const struct warning *warning)
{
	return kinds[warning->kind].is_damage;
}

void warning_identity(const struct warning *warning, struct buffer *bytes)
{
	buffer_put_varint(bytes, warning->kind);
	for (const struct warning_field *field = warning_fields; field->name; field++) {
		const void *value = (const char *)warning + field->offset;

		if (field->type == WARNING_TEXT) {
			const char *text = *(const char *const *)value;

			buffer_puts(bytes, text ? text : "");
			buffer_putc(bytes, '\0');
		} else {
			buffer_append(bytes, value,
				      field->type == WARNING_NUMBER ? sizeof(uint64_t) :
								      sizeof(double));
		}
	}
	buffer_put_varint(bytes, warning->cause_count);
	for (size_t i = 0; i < warning->cause_count; i++)
		warning_identity(&warning->causes[i], bytes);
}

static bool say_the_same(const struct warning *a, const struct warning *b)
{
	AUTO_BUFFER struct buffer of_a = { 0 };
	AUTO_BUFFER struct buffer of_b = { 0 };

	warning_identity(a, &of_a);
	warning_identity(b, &of_b);
	return of_a.size == of_b.size && memcmp(of_a.data, of_b.data, of_a.size) == 0;
}

/* Makes the warning point to copies of its texts and causes. */
static void keep(struct warning *warning, struct arena *arena)
{
	for (const struct warning_field *field = warning_fields; field->name; field++) {
		const char **text = (const char **)((char *)warning + field->offset);

		if (field->type == WARNING_TEXT && *text)
			*text = arena_strdup(arena, *text);
	}
	if (!warning->cause_count)
		return;

	struct warning *causes =
		arena_copy(arena, warning->causes, warning->cause_count * sizeof(*causes));
	for (size_t i = 0; i < warning->cause_count; i++)
		keep(&causes[i], arena);
	warning->causes = causes;
}

void warnings_deinit(struct warnings *warnings)
{
	array_free(&warnings->list);
	arena_deinit(&warnings->arena);
}

void warnings_add(struct warnings *warnings, const struct warning *warning, const char *context)
{
	struct warning added = *warning;
	AUTO_FREE char *both =
		context && added.context ? mem_printf("%s: %s", context, added.context) : NULL;

	if (context)
		added.context = both ? both : context;
	array_for_each (known, &warnings->list) {
		if (str_equal(warning_key(known), warning_key(&added))) {
			known->repeats += added.repeats + !say_the_same(known, &added);
			return;
		}
	}
	keep(&added, &warnings->arena);
	array_push(&warnings->list, added);
}

void warnings_merge(struct warnings *into, const struct warnings *from, const char *context)
{
	array_for_each (warning, &from->list)
		warnings_add(into, warning, context);
}

void warnings_drop(struct warnings *warnings, enum warning_kind kind)
{
	size_t kept = 0;

	array_for_each (warning, &warnings->list)
		if (!str_equal(warning_key(warning), kinds[kind].key))
			warnings->list.items[kept++] = *warning;
	warnings->list.count = kept;
}

const struct warning *warnings_find_key(const struct warnings *warnings, const char *key)
{
	array_for_each (warning, &warnings->list)
		if (str_equal(warning_key(warning), key))
			return warning;
	return NULL;
}

const struct warning *warnings_find(const struct warnings *warnings, enum warning_kind kind)
{
	return warnings_find_key(warnings, kinds[kind].key);
}

const struct warning *warnings_first_damage(const struct warnings *warnings)
{
	array_for_each (warning, &warnings->list)
		if (warning_is_damage(warning))
			return warning;
	return NULL;
}
