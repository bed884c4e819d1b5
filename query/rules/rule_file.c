/*
 * inih and its peers do not fit: they cut long lines and section names, do not report empty
 * sections, and would take the ; of a regex for a comment.
 */
#include "query/rules/rule_file.h"

#include <ctype.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/interner.h"
#include "base/str.h"
#include "base/text/suggest.h"
#include "base/text/text_file.h"
#include "base/text/utf8.h"

struct rule_reader {
	struct rule_file *file;
	const char *const *keys;
	struct text_file text;
	struct interner lowered_names; /* a rule's id is its index */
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

/* The value without its quotes or its comment. NULL if a quote is not closed. */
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
	return utf8_trim(text);
}

static bool add_rule(struct rule_reader *reader, char *line)
{
	struct rule_file *file = reader->file;
	char *end = find_closer(line, ']');

	if (!end)
		return error_set(reader->err, ERROR_USAGE,
				 "a rule's [name] must be closed, and stand alone on its line");
	*end = '\0';

	const char *name = utf8_trim(line + 1);
	AUTO_FREE char *lowered = mem_strdup(name);
	for (char *at = lowered; *at; at++)
		*at = (char)tolower((unsigned char)*at);

	uint32_t id = interner_add_string(&reader->lowered_names, lowered);
	if (!*name)
		return error_set(reader->err, ERROR_USAGE, "the rule has no name");
	if (id < file->rules.count)
		return error_set(reader->err, ERROR_USAGE, "[%.200s] is already on line %zu", name,
				 file->rules.items[id].line);
	array_push(&file->rules, (struct rule_section){ .name = arena_strdup(&file->arena, name),
							.line = reader->text.line_number });
	return true;
}

static bool unknown_key(const struct rule_reader *reader, const char *typed)
{
	AUTO_BUFFER struct buffer known = { 0 };
	size_t count = 0;

	for (; reader->keys[count]; count++)
		buffer_printf(&known, "%s%s",
			      count ? ", " : "; the keys are: ", reader->keys[count]);

	AUTO_FREE char *suggestion = suggest(typed, reader->keys, count);
	return error_set(reader->err, ERROR_USAGE, "unknown key '%.200s'%s", typed,
			 *suggestion ? suggestion : buffer_text(&known));
}

static bool add_entry(struct rule_reader *reader, const char *line, char *separator)
{
	struct rule_file *file = reader->file;
	AUTO_FREE char *before = mem_strndup(line, (size_t)(separator - line));
	const char *typed = utf8_trim(before);
	const char *const *key = reader->keys;

	while (*key && strcasecmp(*key, typed) != 0)
		key++;
	if (!file->rules.count) {
		bool is_title = !*key && (*separator == ':' || !*typed || strchr(typed, ' '));

		return is_title || error_set(reader->err, ERROR_USAGE,
					     "'%.200s' stands above the first [rule name]", typed);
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

	struct rule_section *rule = array_last(&file->rules);
	array_push(&rule->entries, (struct rule_entry){ .key = *key,
							.value = arena_strdup(&file->arena, value),
							.line = reader->text.line_number });
	return true;
}

/* The = or : after the line's key, or NULL if the line or a comment ends the key first. */
static char *find_separator(char *line)
{
	for (char *at = line; *at && !(isblank((unsigned char)at[0]) && at[1] == ';'); at++)
		if (*at == '=' || *at == ':')
			return at;
	return NULL;
}

static bool read_line(struct rule_reader *reader, char *line)
{
	char *separator = find_separator(line);

	if (!*line || *line == ';' || *line == '#')
		return true;
	if (*line == '[')
		return add_rule(reader, line);
	if (separator)
		return add_entry(reader, line, separator);
	/* Prose above the first rule is a title. */
	return !reader->file->rules.count ||
	       error_set(reader->err, ERROR_USAGE,
			 "expected '%s = VALUE' or a [rule name], not '%.60s'", reader->keys[0],
			 line);
}

bool rule_file_load(struct rule_file *file, const char *path, const char *const *keys,
		    struct error *err)
{
	struct rule_reader reader = { .file = file, .keys = keys, .err = err };

	*file = (struct rule_file){ .path = path };
	if (!text_file_load(&reader.text, path, err))
		return false;

	bool ok = true;
	for (char *line; ok && (line = text_file_next_line(&reader.text));)
		ok = read_line(&reader, utf8_trim(line)) ||
		     rule_file_blame(file, reader.text.line_number, err);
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

bool rule_single(const struct rule_file *file, const struct rule_section *rule, const char *key,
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

bool rule_pattern(const struct rule_file *file, const struct rule_section *rule, const char *key,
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
