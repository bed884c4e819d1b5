/*
 * inih tells comments, assignments and nonsense apart, and finds the keys. But it cuts long lines
 * and section names, and is silent about empty sections, and only process-wide switches of some
 * builds change that. So it is fed the start of each line, and names and values come from the
 * whole.
 */
#include "query/rules/rule_file.h"

#include <ctype.h>
#include <ini.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/interner.h"
#include "base/str.h"
#include "base/text/suggest.h"
#include "base/text/text_file.h"
#include "query/rules/trim.h"

struct reader {
	struct rule_file *file;
	const char *const *keys;
	struct text_file text;
	struct interner lowered_names; /* a rule's id is its index */
	char *unclaimed;	       /* the line that inih has, until it reports a key in it */
	bool failed;
	struct error *err;
};

/* "a;b", "{lambda()#1}" and "Worker #2" hold no comment. */
static bool starts_comment(const char *text)
{
	return isblank((unsigned char)text[0]) &&
	       (text[1] == ';' ||
		(text[1] == '#' && (!text[2] || isblank((unsigned char)text[2]))));
}

/* The first `closer` that only a comment follows, or NULL. */
static char *find_closer(char *text, char closer)
{
	for (char *at = strchr(text, closer); at; at = strchr(at + 1, closer)) {
		char next = at[1 + strspn(at + 1, " \t")];

		if (!next || next == ';' || next == '#')
			return at;
	}
	return NULL;
}

/* NULL if a quote is not closed. */
static char *bare_value(char *text)
{
	char *start = text + strspn(text, " \t");

	if (*start == '"' || *start == '\'') {
		char *end = find_closer(start + 1, *start);

		if (!end)
			return NULL;
		*end = '\0';
		return start + 1;
	}
	for (char *at = text; *at; at++) {
		if (starts_comment(at)) {
			*at = '\0';
			break;
		}
	}
	return trim(text);
}

static bool add_rule(struct reader *reader, char *line)
{
	struct rule_file *file = reader->file;
	char *end = find_closer(line, ']');

	if (!end)
		return error_set(reader->err, ERROR_USAGE,
				 "a rule's [name] must be closed, and stand alone on its line");
	*end = '\0';

	const char *name = trim(line + 1);
	AUTO_FREE char *lowered = mem_strdup(name);
	for (char *at = lowered; *at; at++)
		*at = (char)tolower((unsigned char)*at);

	uint32_t id = interner_add_string(&reader->lowered_names, lowered);
	if (!*name)
		return error_set(reader->err, ERROR_USAGE, "the rule has no name");
	if (id < file->rules.count)
		return error_set(reader->err, ERROR_USAGE, "[%.200s] is already on line %zu", name,
				 file->rules.items[id].line);
	array_push(&file->rules,
		   (struct rule){ arena_strdup(&file->arena, name), reader->text.line_number });
	return true;
}

static bool unknown_key(const struct reader *reader, const char *typed)
{
	AUTO_BUFFER struct buffer known = { 0 };
	size_t count = 0;

	for (; reader->keys[count]; count++)
		buffer_printf(&known, "%s%s",
			      count ? ", " : "; the keys are: ", reader->keys[count]);

	AUTO_FREE char *suggestion = suggest(typed, reader->keys, count);
	return error_set(reader->err, ERROR_USAGE, "unknown key '%s'%s", typed,
			 *suggestion ? suggestion : buffer_text(&known));
}

static bool add_entry(struct reader *reader, const char *typed, char *line)
{
	struct rule_file *file = reader->file;
	char *separator = line + strcspn(line, "=:");
	const char *const *key = reader->keys;

	while (*key && strcasecmp(*key, typed) != 0)
		key++;
	if (!file->rules.count) {
		bool is_title = !*key && (*separator == ':' || !*typed || strchr(typed, ' '));

		return is_title || error_set(reader->err, ERROR_USAGE,
					     "'%s' stands above the first [rule name]", typed);
	}
	if (!*key)
		return unknown_key(reader, typed);

	const char *value = bare_value(separator + 1);
	if (!value)
		return error_set(reader->err, ERROR_USAGE,
				 "a quoted value must end in its quote; repeat '%s' for each value",
				 *key);
	if (!*value)
		return error_set(reader->err, ERROR_USAGE, "'%s' has no value", *key);

	struct rule *rule = array_last(&file->rules);
	array_push(&rule->entries, (struct rule_entry){ *key, arena_strdup(&file->arena, value),
							reader->text.line_number });
	return true;
}

static int take_key(void *context, const char *section, const char *key, const char *value)
{
	struct reader *reader = context;

	(void)section;
	if (value) {
		reader->failed = !add_entry(reader, key, reader->unclaimed);
		reader->unclaimed = NULL;
	}
	return true;
}

/* A line in which inih has found no key. Above the first rule it is a title. */
static bool take_other_line(struct reader *reader, const char *line)
{
	return !*line || *line == ';' || *line == '#' || !reader->file->rules.count ||
	       error_set(reader->err, ERROR_USAGE,
			 "expected '%s = VALUE' or a [rule name], not '%.60s'", reader->keys[0],
			 line);
}

static char *feed_line(char *into, int size, void *context)
{
	struct reader *reader = context;

	if (reader->unclaimed)
		reader->failed = !take_other_line(reader, reader->unclaimed);
	reader->unclaimed = NULL;
	while (!reader->failed) {
		char *line = text_file_next_line(&reader->text);

		if (!line)
			break;
		/* Indented, it would continue the last value. */
		line = trim(line);
		if (*line == '[') {
			reader->failed = !add_rule(reader, line);
			continue;
		}
		reader->unclaimed = line;
		snprintf(into, (size_t)size, "%.*s\n", size - 3, line);
		return into;
	}
	return NULL;
}

bool rule_file_load(struct rule_file *file, const char *path, const char *const *keys,
		    struct error *err)
{
	struct reader reader = { file, keys, .err = err };

	*file = (struct rule_file){ path };
	if (!text_file_load(&reader.text, path, err))
		return false;
	if (ini_parse_stream(feed_line, &reader, take_key, &reader) < 0)
		mem_exhausted();

	bool ok = !reader.failed || rule_file_blame(file, reader.text.line_number, err);
	ok = ok && (file->rules.count ||
		    error_set(err, ERROR_USAGE, "%s: no rules; each starts with a [name]", path));
	interner_deinit(&reader.lowered_names);
	text_file_deinit(&reader.text);
	if (!ok)
		rule_file_deinit(file);
	return ok;
}

void rule_file_deinit(struct rule_file *file)
{
	array_for_each (rule, &file->rules)
		array_free(&rule->entries);
	array_free(&file->rules);
	arena_deinit(&file->arena);
	*file = (struct rule_file){ 0 };
}

bool rule_single(const struct rule_file *file, const struct rule *rule, const char *key,
		 const struct rule_entry **entry, struct error *err)
{
	*entry = NULL;
	array_for_each (candidate, &rule->entries) {
		if (!str_equal(candidate->key, key))
			continue;
		if (*entry)
			return error_set(err, ERROR_USAGE, "%s:%zu: '%s' is already on line %zu",
					 file->path, candidate->line, key, (*entry)->line);
		*entry = candidate;
	}
	return true;
}

bool rule_pattern(const struct rule_file *file, const struct rule *rule, const char *key,
		  enum pattern_use use, struct pattern **pattern, struct error *err)
{
	string_list texts = { 0 };
	bool ok = true;

	*pattern = NULL;
	/* Each is tried alone first, so that an error can name its line. */
	array_for_each (entry, &rule->entries) {
		if (!ok || !str_equal(entry->key, key))
			continue;

		struct pattern *alone = pattern_compile(&entry->value, 1, use, err);
		ok = alone || rule_file_blame(file, entry->line, err);
		pattern_destroy(alone);
		array_push(&texts, entry->value);
	}
	if (ok && texts.count) {
		*pattern = pattern_compile(texts.items, texts.count, use, err);
		ok = *pattern || rule_file_blame(file, rule->line, err);
	}
	array_free(&texts);
	return ok;
}
