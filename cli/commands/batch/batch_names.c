#include "cli/commands/batch/batch_names.h"

#include <ctype.h>
#include <limits.h>

#include "base/file.h"
#include "base/str.h"
#include "base/text/utf8.h"
#include "cli/commands/batch/batch_file.h"
#include "reports/batch/batch_result.h"

/* Of a recording's folder, which leaves room for a number. */
enum { FOLDER_NAME_MAX = 200 };

void batch_names_deinit(struct batch_names *names)
{
	interner_deinit(&names->taken);
	array_free(&names->takers);
	arena_deinit(&names->arena);
}

static const char *extension_for(const struct invocation *invocation)
{
	static const char *const of_format[] = {
		[FORMAT_TEXT] = ".txt",
		[FORMAT_JSON] = ".json",
		[FORMAT_CSV] = ".csv",
		[FORMAT_MARKDOWN] = ".md",
	};
	const struct command *command = invocation->command;
	enum format format = invocation->request.format;

	if (command->extension)
		return command->extension(&invocation->request.args);
	return str_equal(command->name, "fold") && format == FORMAT_TEXT ? ".folded" :
									   of_format[format];
}

/* Each run of characters that a shell or another system would trip over becomes one dash. */
static void append_file_stem(struct buffer *stem, const char *name)
{
	bool owes_dash = false;

	while (*name) {
		struct utf8_char character = utf8_decode(name);
		bool is_safe = character.size > 1 ?
				       utf8_is_printable(character) && !utf8_blank_size(name) :
				       isalnum((unsigned char)*name) || *name == '_' ||
					       (stem->size && !owes_dash && strchr("+-.", *name));

		if (is_safe) {
			buffer_puts(stem, owes_dash ? "-" : "");
			buffer_append(stem, name, character.size);
		}
		owes_dash = !is_safe && stem->size;
		name += character.size;
	}
}

static bool choose_file_name(const char *name, const struct invocation *invocation,
			     struct buffer *file_name, struct error *err)
{
	const char *chosen = invocation->request.output_path;

	if (chosen) {
		utf8_append_printable(file_name, chosen);
		return (str_equal(buffer_text(file_name), chosen) && chosen[strspn(chosen, ".-")] &&
			!strpbrk(chosen, "/\\")) ||
		       error_set(err, ERROR_USAGE,
				 "-o takes the name of a file in the output folder, not '%s'",
				 chosen);
	}
	append_file_stem(file_name, name);
	if (!file_name->size)
		return error_set(err, ERROR_USAGE, "the name needs a letter or a digit");
	if (!str_ends_with(buffer_text(file_name), extension_for(invocation)))
		buffer_puts(file_name, extension_for(invocation));
	return true;
}

static bool take(struct batch_names *names, const char *file_name, size_t line, struct error *err)
{
	AUTO_FREE char *lowered = batch_lower_case(file_name, strlen(file_name));

	if (str_equal(lowered, BATCH_MANIFEST) || str_equal(lowered, BATCH_SUMMARY_CSV) ||
	    str_equal(lowered, BATCH_SUMMARY_MARKDOWN))
		return error_set(err, ERROR_USAGE,
				 "%s is the batch's own file; choose another name", file_name);

	uint32_t id = interner_add_string(&names->taken, lowered);
	if (id < names->takers.count)
		return error_set(err, ERROR_USAGE,
				 "line %zu already writes %s; choose another name",
				 names->takers.items[id], file_name);
	array_push(&names->takers, line);
	return true;
}

const char *batch_names_claim(struct batch_names *names, const char *name, size_t line,
			      const struct invocation *invocation, struct error *err)
{
	AUTO_BUFFER struct buffer file_name = { 0 };

	if (!choose_file_name(name, invocation, &file_name, err))
		return NULL;
	if (file_name.size > NAME_MAX) {
		error_format(err, ERROR_USAGE, "a file's name takes at most %d bytes", NAME_MAX);
		return NULL;
	}
	if (!take(names, buffer_text(&file_name), line, err))
		return NULL;
	return arena_strdup(&names->arena, buffer_text(&file_name));
}

/* "stem", or else "stem-2", "stem-3" and so on. */
static const char *take_numbered(struct batch_names *names, const char *stem, const char *extension)
{
	struct error ignored;

	for (size_t number = 1;; number++) {
		AUTO_FREE char *name = number == 1 ?
					       mem_printf("%s%s", stem, extension) :
					       mem_printf("%s-%zu%s", stem, number, extension);

		if (take(names, name, 0, &ignored))
			return arena_strdup(&names->arena, name);
	}
}

const char *batch_names_claim_index(struct batch_names *names)
{
	return take_numbered(names, "index", ".html");
}

/* "run.data.gz" gives "run". A folder keeps its dots, which may be those of a date. */
static void cut_extension(char *path, bool is_folder)
{
	static const char *const wrappings[] = { ".gz", ".xz", ".zst" };

	for (size_t i = 0; !is_folder && i < COUNT_OF(wrappings); i++)
		if (str_ends_with(path, wrappings[i]) && strrchr(path, '.') > path_basename(path))
			*strrchr(path, '.') = '\0';

	char *dot = strrchr(path, '.');
	if (dot && dot > path_basename(path) && (!is_folder || str_equal(dot, ".data")))
		*dot = '\0';
}

/* The last `depth` names of the path, joined by dashes. The caller frees it. */
static char *folder_name_of(const char *recording, size_t depth)
{
	AUTO_FREE char *path = mem_strdup(str_equal(recording, "-") ? "stdin" : recording);
	struct buffer name = { 0 };

	for (size_t length = strlen(path); length && path[length - 1] == '/';)
		path[--length] = '\0';
	cut_extension(path, file_is_directory(recording));

	char *start = path + strlen(path);
	for (; start > path && (start[-1] != '/' || --depth); start--)
		if (strchr("/\\", start[-1]))
			start[-1] = '-';
	start += strspn(start, ".-");
	for (struct utf8_char character; *start && name.size < FOLDER_NAME_MAX;
	     start += character.size) {
		character = utf8_decode(start);
		if (utf8_is_printable(character))
			buffer_append(&name, start, character.size);
		else
			buffer_putc(&name, '-');
	}
	buffer_puts(&name, name.size ? "" : "recording");
	return buffer_release(&name);
}

/* The recordings that have one name at some depth. */
struct namesakes {
	struct interner names;
	ARRAY(size_t) counts;
};

static size_t *count_of(struct namesakes *namesakes, const char *recording, size_t depth)
{
	AUTO_FREE char *name = folder_name_of(recording, depth);
	uint32_t id = interner_add_string(&namesakes->names, name);

	array_extend(&namesakes->counts, id + 1);
	return &namesakes->counts.items[id];
}

/* a/perf.data and b/perf.data become a-perf and b-perf, whatever their order. */
void batch_names_claim_folders(struct batch_names *names, const string_list *recordings,
			       string_list *folders)
{
	enum { DEPTH_MAX = 4 };
	struct namesakes by_depth[DEPTH_MAX] = { 0 };

	array_for_each (recording, recordings)
		for (size_t i = 0; i < DEPTH_MAX; i++)
			++*count_of(&by_depth[i], *recording, i + 1);
	array_for_each (recording, recordings) {
		size_t fewest = *count_of(&by_depth[DEPTH_MAX - 1], *recording, DEPTH_MAX);
		size_t depth = 1;

		while (*count_of(&by_depth[depth - 1], *recording, depth) > fewest)
			depth++;

		AUTO_FREE char *name = folder_name_of(*recording, depth);
		array_push(folders, take_numbered(names, name, ""));
	}
	for (size_t i = 0; i < DEPTH_MAX; i++) {
		interner_deinit(&by_depth[i].names);
		array_free(&by_depth[i].counts);
	}
}
