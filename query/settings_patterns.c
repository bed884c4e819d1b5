/* The patterns of options, which the settings own. */
#include "query/settings.h"

struct pattern *settings_compile(struct settings *settings, const char *const *texts, size_t count,
				 enum pattern_use use, struct error *err)
{
	struct pattern *pattern = pattern_compile(texts, count, use, err);

	if (pattern) {
		array_push(&settings->patterns, pattern);
		array_push(&settings->used_patterns, pattern);
		if (pattern_names_nameless_code(pattern) && !settings->unresolved_was_chosen)
			settings->naming.unresolved = NAMELESS_BY_FUNCTION;
	}
	return pattern;
}

bool settings_pattern_option(struct settings *settings, const struct args *args, const char *name,
			     enum pattern_use use, struct pattern **pattern, struct error *err)
{
	string_list texts = args_all(args, name);
	bool is_given = texts.count;

	*pattern = is_given ? settings_compile(settings, texts.items, texts.count, use, err) : NULL;
	array_free(&texts);
	return *pattern || !is_given || error_wrap(err, "--%s", name);
}
