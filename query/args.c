/*
 * getopt_long is not reentrant, takes any prefix of a name, which a new option would break, and
 * does not say where an option stood among the words, as --vs needs.
 */
#include "query/args.h"

#include <errno.h>
#include <math.h>

#include "base/buffer.h"
#include "base/str.h"
#include "base/text/suggest.h"

void args_deinit(struct args *args)
{
	array_free(&args->words);
	array_free(&args->options);
}

static bool names_option(const char *word, const struct option *option)
{
	size_t length = strlen(option->name);

	if (word[1] != '-')
		return word[1] == option->letter;
	return strncmp(word + 2, option->name, length) == 0 &&
	       (!word[2 + length] || word[2 + length] == '=');
}

const struct option *option_find(const struct option_group *const *groups, const char *word)
{
	for (; *groups; groups++)
		for (const struct option *option = (*groups)->options; option && option->name;
		     option++)
			if (names_option(word, option))
				return option;
	return NULL;
}

char *option_spelling(const struct option *option)
{
	struct buffer text = { 0 };

	if (option->letter)
		buffer_printf(&text, "-%c, ", option->letter);
	buffer_printf(&text, "--%s", option->name);
	if (option->value && option->value[0] == '[')
		buffer_printf(&text, "[=%s", option->value + 1);
	else if (option->value)
		buffer_printf(&text, " %s", option->value);
	return buffer_release(&text);
}

static bool unknown_option(const struct option_group *const *groups, const char *word,
			   struct error *err)
{
	AUTO_FREE char *typed = mem_strndup(word, strcspn(word, "="));
	ARRAY(char *) names = { 0 };

	for (; *groups; groups++)
		for (const struct option *option = (*groups)->options; option && option->name;
		     option++)
			array_push(&names, mem_printf("--%s", option->name));

	AUTO_FREE char *suggestion = suggest(typed, (const char *const *)names.items, names.count);
	array_for_each (name, &names)
		free(*name);
	array_free(&names);
	return error_set(err, ERROR_USAGE, "unknown option '%s'%s", typed,
			 *suggestion ? suggestion : "; see --help");
}

/* The value that is joined to the option's own word, or NULL. */
static const char *attached_value(const char *word)
{
	if (word[1] != '-')
		return word[2] ? word + 2 + (word[2] == '=') : NULL;
	return strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
}

bool args_parse(struct args *args, const struct option_group *const *groups,
		const char *const *argv, size_t argc, struct error *err)
{
	*args = (struct args){ .words_before_dashes = SIZE_MAX };
	for (size_t i = 0; i < argc; i++) {
		const char *word = argv[i];

		if (word[0] != '-' || !word[1] || args->words_before_dashes != SIZE_MAX) {
			array_push(&args->words, word);
			continue;
		}
		if (str_equal(word, "--")) {
			args->words_before_dashes = args->words.count;
			continue;
		}

		struct given_option given = { option_find(groups, word), attached_value(word),
					      args->words.count };
		if (!given.option)
			return unknown_option(groups, word, err);
		if (given.value && !given.option->value)
			return word[1] == '-' ? error_set(err, ERROR_USAGE, "--%s takes no value",
							  given.option->name) :
						unknown_option(groups, word, err);
		/* A value in brackets is optional, and so has to be attached. */
		if (!given.value && given.option->value && given.option->value[0] != '[') {
			if (++i == argc)
				return error_set(err, ERROR_USAGE, "%s needs a value: %s", word,
						 given.option->value);
			given.value = argv[i];
		}
		array_push(&args->options, given);
	}
	return true;
}

const struct given_option *args_find(const struct args *args, const char *name)
{
	for (size_t i = args->options.count; i--;)
		if (str_equal(args->options.items[i].option->name, name))
			return &args->options.items[i];
	return NULL;
}

bool args_flag(const struct args *args, const char *name)
{
	return args_find(args, name) != NULL;
}

const char *args_string(const struct args *args, const char *name)
{
	const struct given_option *given = args_find(args, name);
	return given ? given->value : NULL;
}

string_list args_all(const struct args *args, const char *name)
{
	string_list values = { 0 };

	array_for_each (given, &args->options)
		if (str_equal(given->option->name, name))
			array_push(&values, given->value);
	return values;
}

bool args_count(const struct args *args, const char *name, size_t min, size_t max, size_t *value,
		struct error *err)
{
	const char *text = args_string(args, name);
	if (!text)
		return true;

	errno = 0;
	unsigned long long number = strtoull(text, NULL, 10);
	if (!*text || text[strspn(text, "0123456789")] || errno || number < min)
		return error_set(err, ERROR_USAGE,
				 "--%s takes a whole number from %zu up, not '%s'", name, min,
				 text);
	if (number > max)
		return error_set(err, ERROR_USAGE, "--%s takes at most %zu, not %s", name, max,
				 text);
	*value = number;
	return true;
}

bool args_number(const struct args *args, const char *name, bool is_percent, double *value,
		 struct error *err)
{
	const char *text = args_string(args, name);
	char *end;

	if (!text)
		return true;
	*value = strtod(text, &end);
	if (end == text || end[is_percent && *end == '%'] || !isfinite(*value) || *value < 0)
		return error_set(err, ERROR_USAGE,
				 "--%s takes a number that is not negative, not '%s'", name, text);
	return !is_percent || *value <= 100 ||
	       error_set(err, ERROR_USAGE, "--%s takes at most 100, not %s", name, text);
}

bool args_choice(const struct args *args, const char *name, const char *const *choices, int *value,
		 struct error *err)
{
	const char *text = args_string(args, name);
	AUTO_BUFFER struct buffer all = { 0 };

	if (!text)
		return true;
	for (int i = 0; choices[i]; i++) {
		if (str_equal(text, choices[i])) {
			*value = i;
			return true;
		}
		buffer_printf(&all, "%s%s", i ? (choices[i + 1] ? ", " : " or ") : "", choices[i]);
	}
	return error_set(err, ERROR_USAGE, "--%s takes %s, not '%s'", name, buffer_text(&all),
			 text);
}
