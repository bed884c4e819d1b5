#include "cli/commands/batch/batch_folder.h"

#include <ctype.h>
#include <limits.h>

#include "base/str.h"
#include "base/text/utf8.h"
#include "cli/commands/batch/batch_file.h"

void batch_folder_deinit(struct batch_folder *folder)
{
	interner_deinit(&folder->taken);
	array_free(&folder->takers);
	arena_deinit(&folder->arena);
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
		buffer_puts(file_name, chosen);
		return (chosen[strspn(chosen, ".-")] && !strpbrk(chosen, "/\\")) ||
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

static bool take(struct batch_folder *folder, const char *file_name, size_t line, struct error *err)
{
	AUTO_FREE char *lowered = batch_lower_case(file_name, strlen(file_name));

	if (str_equal(lowered, BATCH_MANIFEST) || str_equal(lowered, BATCH_SUMMARY_CSV) ||
	    str_equal(lowered, BATCH_SUMMARY_MARKDOWN))
		return error_set(err, ERROR_USAGE,
				 "%s is the batch's own file; choose another name", file_name);

	uint32_t id = interner_add_string(&folder->taken, lowered);
	if (id < folder->takers.count)
		return error_set(err, ERROR_USAGE,
				 "line %zu already writes %s; choose another name",
				 folder->takers.items[id], file_name);
	array_push(&folder->takers, line);
	return true;
}

const char *batch_folder_claim(struct batch_folder *folder, const char *name, size_t line,
			       const struct invocation *invocation, struct error *err)
{
	AUTO_BUFFER struct buffer file_name = { 0 };

	if (!choose_file_name(name, invocation, &file_name, err))
		return NULL;
	if (file_name.size > NAME_MAX) {
		error_format(err, ERROR_USAGE, "a file's name takes at most %d bytes", NAME_MAX);
		return NULL;
	}
	if (!take(folder, buffer_text(&file_name), line, err))
		return NULL;
	return batch_folder_path(folder, buffer_text(&file_name));
}

const char *batch_folder_path(struct batch_folder *folder, const char *file_name)
{
	return arena_printf(&folder->arena, "%s%s%s", folder->path,
			    str_ends_with(folder->path, "/") ? "" : "/", file_name);
}

bool batch_folder_open(const struct batch_folder *folder, const char *path, struct output *output,
		       struct error *err)
{
	return destination_spares_inputs(path, &folder->inputs, err) &&
	       output_open(output, path, err);
}
