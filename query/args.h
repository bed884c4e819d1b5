/* A command line, cut into words and options. Commands then ask for their options by name. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

struct option {
	const char *name;  /* without the dashes; NULL ends a table */
	const char *value; /* what --help calls its value; NULL for a flag */
	const char *help;
	char letter;   /* or 0 */
	bool is_input; /* its value is a file that is read, which no output may replace */
};

struct option_group {
	const char *title;
	const struct option *options;
};

struct given_option {
	const struct option *option;
	const char *value;
	size_t words_before; /* how many words stood before it */
};

/* Its strings are those of the argv that it was made from. */
struct args {
	string_list words;
	size_t words_before_dashes; /* SIZE_MAX without a "--" */
	ARRAY(struct given_option) options;
};

/* `groups` ends with NULL. Where two have an option of one name, the first counts. */
bool args_parse(struct args *args, const struct option_group *const *groups,
		const char *const *argv, size_t argc, struct error *err);
void args_deinit(struct args *args);

/* Of "--name", "--name=value", "-l" or "-lvalue"; NULL if no group has it. */
const struct option *option_find(const struct option_group *const *groups, const char *word);

/* "-o, --output FILE". The caller frees it. */
char *option_spelling(const struct option *option);

/* The last time that it was given, or NULL. */
const struct given_option *args_find(const struct args *args, const char *name);
bool args_flag(const struct args *args, const char *name);
const char *args_string(const struct args *args, const char *name);
/* Every value, in order. The caller frees the array. */
string_list args_all(const struct args *args, const char *name);

/* These leave *value alone when the option is absent. */
bool args_count(const struct args *args, const char *name, size_t min, size_t max, size_t *value,
		struct error *err);
/* Finite and not negative. Where `is_percent`, at most 100, and a % may follow. */
bool args_number(const struct args *args, const char *name, bool is_percent, double *value,
		 struct error *err);
/* The index among the choices, which end with NULL. */
bool args_choice(const struct args *args, const char *name, const char *const *choices, int *value,
		 struct error *err);
