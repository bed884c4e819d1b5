#include "base/warnings.h"

#include <string.h>

static void warning_deinit(struct warning *warning)
{
	free((char *)warning->kind);
	free(warning->message);
}

void warnings_deinit(struct warnings *warnings)
{
	array_for_each (warning, &warnings->list)
		warning_deinit(warning);
	array_free(&warnings->list);
}

/* Takes over the message. */
static void keep_first_of_kind(struct warnings *warnings, struct warning added)
{
	array_for_each (known, &warnings->list) {
		if (strcmp(known->kind, added.kind) != 0)
			continue;
		known->repeats += added.repeats + (strcmp(known->message, added.message) != 0);
		free(added.message);
		return;
	}
	added.kind = mem_strdup(added.kind);
	array_push(&warnings->list, added);
}

void warnings_add(struct warnings *warnings, const char *kind, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	keep_first_of_kind(warnings, (struct warning){ kind, mem_vprintf(format, args), false, 0 });
	va_end(args);
}

void warnings_add_damage(struct warnings *warnings, const char *kind, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	keep_first_of_kind(warnings, (struct warning){ kind, mem_vprintf(format, args), true, 0 });
	va_end(args);
}

void warnings_merge(struct warnings *into, const struct warnings *from, const char *context)
{
	array_for_each (warning, &from->list) {
		struct warning copy = *warning;
		copy.message = context ? mem_printf("%s: %s", context, warning->message) :
					 mem_strdup(warning->message);
		keep_first_of_kind(into, copy);
	}
}

void warnings_drop(struct warnings *warnings, const char *kind)
{
	size_t kept = 0;

	array_for_each (warning, &warnings->list) {
		if (strcmp(warning->kind, kind) == 0)
			warning_deinit(warning);
		else
			warnings->list.items[kept++] = *warning;
	}
	warnings->list.count = kept;
}

const struct warning *warnings_find(const struct warnings *warnings, const char *kind)
{
	array_for_each (warning, &warnings->list)
		if (strcmp(warning->kind, kind) == 0)
			return warning;
	return NULL;
}

const struct warning *warnings_first_damage(const struct warnings *warnings)
{
	array_for_each (warning, &warnings->list)
		if (warning->is_damage)
			return warning;
	return NULL;
}
