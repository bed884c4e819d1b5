#include "cli/commands/batch/batch_file.h"

#include <ctype.h>
#include <strings.h>

#include "base/str.h"
#include "base/text/text_file.h"
#include "base/text/utf8.h"
#include "cli/command.h"
#include "cli/commands.h"
#include "cli/commands/batch/batch_sheet.h"
#include "cli/commands/batch/shell_words.h"

#define BLANKS " \t"
#define CELL_SEPARATORS ";,"
#define SEPARATORS ":=" CELL_SEPARATORS

enum { COMMAND_NAME_MAX = 32 };

char *batch_lower_case(const char *text, size_t length)
{
	char *lowered = mem_strndup(text, length);

	for (char *at = lowered; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return lowered;
}

static bool is_among(char character, const char *set)
{
	return character && strchr(set, character);
}

static char *end_of_word(char *text, const char *stops)
{
	while (*text && !utf8_blank_size(text) && !strchr(stops, *text))
		text++;
	return text;
}

static bool is_program(const char *word)
{
	return strcasecmp(path_basename(word), "perfsift") == 0;
}

static bool starts_with_command(char *text)
{
	text = utf8_skip_blanks(text);
	text += *text == '"';

	size_t length = (size_t)(end_of_word(text, "\"") - text);
	AUTO_FREE char *word = batch_lower_case(text, length);
	struct error ignored;
	return is_program(word) || (length <= COMMAND_NAME_MAX && command_find(word, &ignored));
}

/* A : or = ends a name only before a blank, so that re:top and =top stay whole. */
static bool is_name_separator(const char *separator)
{
	return is_among(*separator, SEPARATORS) &&
	       (is_among(*separator, CELL_SEPARATORS) || utf8_blank_size(separator + 1));
}

/* A name of several words needs quotes, or a separator with a command after it. */
static char *end_of_name(char *text)
{
	char *quote = is_among(*text, "\"'") ? strchr(text + 1, *text) : NULL;
	char *end = quote ? quote + 1 : end_of_word(text, SEPARATORS);
	char *second = utf8_skip_blanks(end);
	char *separator = text + strcspn(text, SEPARATORS "\t");

	if (quote || is_among(*second, SEPARATORS))
		return end;
	if (starts_with_command(second) && utf8_skip_blanks(end_of_word(second, "")) < separator)
		return end;
	if ((*separator == '\t' || is_name_separator(separator)) &&
	    starts_with_command(separator + 1))
		return separator;
	return end;
}

/* A spreadsheet's cell: all of the text is in double quotes, and those inside are doubled. */
static char *unquote_cell(char *text)
{
	char *at = text;

	while (*at == '"' && (at = strchr(at + 1, '"')) && at[1] == '"')
		at++;
	if (!at || at == text || at[1])
		return text;

	char *to = text;
	for (const char *from = text + 1; from < at; from += *from == '"' ? 2 : 1)
		*to++ = *from;
	*to = '\0';
	return text;
}

/* Gives the line its name, and returns the command's text. */
static char *take_name(struct batch_file *file, char *text, struct batch_line *line)
{
	char *end = end_of_name(text);
	char *command = utf8_skip_blanks(end);
	size_t quotes = end - text >= 2 && is_among(*text, "\"'") && end[-1] == *text;

	line->name = utf8_trim(
		arena_text(&file->arena, text + quotes, (size_t)(end - text) - 2 * quotes));
	/* A spreadsheet pads a row with empty cells where other rows are longer. */
	if (is_among(*command, CELL_SEPARATORS))
		for (char *last = command + strlen(command) - 1;
		     last > command && *last == *command;)
			*last-- = '\0';
	return unquote_cell(utf8_skip_blanks(command + is_among(*command, SEPARATORS)));
}

static bool take_command(struct batch_file *file, const char *text, struct batch_line *line,
			 struct error *err)
{
	string_list *words = &line->words;

	if (!shell_split(text, &file->arena, words, err))
		return false;
	if (words->count && is_program(words->items[0]))
		memmove(words->items, words->items + 1, --words->count * sizeof(*words->items));
	if (!words->count)
		return error_set(err, ERROR_USAGE, "no command follows the name");

	AUTO_FREE char *command = batch_lower_case(words->items[0], strlen(words->items[0]));
	words->items[0] = arena_strdup(&file->arena, command);
	return true;
}

static bool lacks_name(char *text)
{
	char *end = end_of_name(text);

	if (end != end_of_word(text, ""))
		return end == text;
	if (!starts_with_command(text) || is_name_separator(utf8_skip_blanks(end)))
		return false;

	AUTO_FREE char *first = mem_strndup(text, (size_t)(end - text));
	return is_program(first) || !starts_with_command(end);
}

static void add_line(struct batch_file *file, char *text, size_t number)
{
	struct batch_line line = { .number = number };
	struct error err;

	if (lacks_name(text)) {
		line.name = arena_printf(&file->arena, "line %zu", number);
		line.fault = "the report needs a name, as in 'hot: top --by binary'";
		take_command(file, text, &line, &err);
	} else if (!take_command(file, take_name(file, text, &line), &line, &err)) {
		line.fault = arena_strdup(&file->arena, err.text);
	}
	array_push(&file->lines, line);
}

static bool is_comment(const char *text)
{
	return !text[strspn(text, CELL_SEPARATORS BLANKS "\"")] || is_among(*text, "#;") ||
	       str_starts_with(text, "```");
}

static bool is_header(const char *text)
{
	static const char between[] = SEPARATORS BLANKS "\"";
	static const char *const titles[] = { "name", "command" };

	if (strlen(text) == strlen("sep=;") && str_starts_with(text, "sep="))
		return true;
	for (size_t i = 0; i < COUNT_OF(titles); i++) {
		text += strspn(text, between);
		if (strncasecmp(text, titles[i], strlen(titles[i])) != 0)
			return false;
		text += strlen(titles[i]);
	}
	return !text[strspn(text, between)];
}

/* A title is prose: a line that could be a mistyped report does not count as one. */
static bool is_title(char *text)
{
	char *next = utf8_skip_blanks(end_of_name(text));
	bool has_separator = is_among(*next, ":=");

	next += is_among(*next, SEPARATORS);
	return !(has_separator && *next) && !strstr(text, " --") && !starts_with_command(next) &&
	       !starts_with_command(text);
}

/*
 * Joins lines that end in a blank and a backslash. NULL at the end. The last of them is also kept
 * `untrimmed`, since the tabs at the ends of a header stand for columns.
 */
static char *next_line(struct text_file *text, struct buffer *joined, struct buffer *untrimmed)
{
	char *line;

	joined->size = 0;
	while ((line = text_file_next_line(text))) {
		untrimmed->size = 0;
		buffer_append(untrimmed, line, strlen(line) + 1);
		line = utf8_trim(line);

		bool continues = str_ends_with(line, " \\") && (joined->size || !is_comment(line));
		buffer_append(joined, line, strlen(line) - continues);
		if (!continues)
			break;
	}
	buffer_text(joined);
	return line || joined->size ? joined->data : NULL;
}

static void add_row(struct batch_file *file, const struct sheet_row *row, size_t number)
{
	AUTO_FREE char *cell = mem_strdup(row->command);
	struct batch_line line = { .number = number };
	struct error err;

	if (!row->name) {
		if (!is_comment(cell))
			add_line(file, utf8_trim(cell), number);
		return;
	}
	line.name = *row->name ? utf8_trim(arena_strdup(&file->arena, row->name)) :
				 arena_printf(&file->arena, "line %zu", number);
	if (!take_command(file, cell, &line, &err))
		line.fault = arena_strdup(&file->arena, err.text);
	else if (!*row->name)
		line.fault = "the report needs a name";
	else if (row->has_stray_cells)
		line.fault = "the row has more cells than the header; quote a cell that holds the "
			     "separator";
	array_push(&file->lines, line);
}

static bool read_sheet(struct batch_file *file, struct batch_sheet *sheet, struct error *err)
{
	enum csv_result result = CSV_ROW;
	struct sheet_row row;

	while (file->lines.count <= BATCH_LINES_MAX &&
	       (result = batch_sheet_next(sheet, &row, err)) == CSV_ROW)
		add_row(file, &row, sheet->csv.line_number);
	return result != CSV_FAILED ||
	       error_wrap(err, "%s:%zu", file->path, sheet->csv.line_number);
}

static bool read_lines(struct batch_file *file, struct text_file *text, struct warnings *warnings,
		       struct error *err)
{
	AUTO_BUFFER struct buffer joined = { 0 };
	AUTO_BUFFER struct buffer untrimmed = { 0 };
	struct batch_sheet sheet = { 0 };
	bool ok = true;
	char *line;

	for (size_t number = 1; ok && file->lines.count <= BATCH_LINES_MAX &&
				(line = next_line(text, &joined, &untrimmed));
	     number = text->line_number + 1) {
		if (!file->lines.count && batch_sheet_begin(&sheet, text, untrimmed.data))
			ok = read_sheet(file, &sheet, err);
		else if (is_comment(line) || is_header(line))
			continue;
		else if (file->lines.count || !is_title(line))
			add_line(file, line, number);
		else
			warn(warnings, WARN_BATCH_TITLE, .path = file->path, .offset = number,
			     .detail = line);
	}
	csv_deinit(&sheet.csv);
	return ok;
}

bool batch_file_load(struct batch_file *file, const char *path, struct warnings *warnings,
		     struct error *err)
{
	struct text_file text;

	*file = (struct batch_file){ .path = path };
	if (!text_file_load(&text, path, err))
		return false;

	bool ok = read_lines(file, &text, warnings, err);
	text_file_deinit(&text);
	if (!ok)
		return false;
	if (file->lines.count > BATCH_LINES_MAX)
		return error_set(err, ERROR_USAGE, "%s: more than %d reports", path,
				 BATCH_LINES_MAX);
	return file->lines.count ||
	       error_set(err, ERROR_USAGE, "%s: no reports; a line reads 'hot: top --by binary'",
			 path);
}

void batch_file_deinit(struct batch_file *file)
{
	array_for_each (line, &file->lines)
		array_free(&line->words);
	array_free(&file->lines);
	arena_deinit(&file->arena);
}
