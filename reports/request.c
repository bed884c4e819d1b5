#include "reports/request.h"

#include "base/str.h"
#include "reports/wording.h"

enum { TEXT_ROWS = 40 };

static void read_words(struct request *request, bool takes_pattern)
{
	array_for_each (word, &request->args.words) {
		if (takes_pattern && !request->pattern)
			request->pattern = *word;
		else
			array_push(&request->recordings, *word);
	}
	array_for_each (given, &request->args.options)
		if (str_equal(given->option->name, "input"))
			array_push(&request->recordings, given->value);
	request->names_recordings = request->recordings.count;
	if (!request->names_recordings)
		array_push(&request->recordings, "perf.data");
}

enum format request_format_of_file(const char *path)
{
	static const struct {
		const char *extension;
		enum format format;
	} known[] = { { ".json", FORMAT_JSON },
		      { ".csv", FORMAT_CSV },
		      { ".md", FORMAT_MARKDOWN } };
	const char *extension = path ? strrchr(path, '.') : NULL;

	for (size_t i = 0; extension && i < COUNT_OF(known); i++)
		if (strcasecmp(extension, known[i].extension) == 0)
			return known[i].format;
	return FORMAT_TEXT;
}

bool request_read(struct request *request, struct request_form form, struct error *err)
{
	static const char *const formats[] = { "text", "json", "csv", "md", NULL };
	const struct args *args = &request->args;
	int format = (int)request_format_of_file(args_string(args, "output"));

	read_words(request, form.takes_pattern);
	if (!args_choice(args, "format", formats, &format, err))
		return false;
	request->format = (enum format)format;
	request->top = format == FORMAT_TEXT && !form.shows_all_rows ? TEXT_ROWS : 0;
	if (!args_count(args, "top", 0, SIZE_MAX, &request->top, err))
		return false;
	request->top = request->top ? request->top : SIZE_MAX;
	request->keeps_arguments = args_flag(args, "keep-arguments");
	request->output_path = args_string(args, "output");
	return settings_init(&request->settings, args, form.selects, err);
}

void request_deinit(struct request *request)
{
	settings_deinit(&request->settings);
	array_free(&request->recordings);
	args_deinit(&request->args);
}

struct context request_context(const struct request *request)
{
	const struct settings *settings = &request->settings;

	return (struct context){ .symbols = &settings->symbols,
				 .workers = settings->workers,
				 .keeps_arguments = request->keeps_arguments,
				 .refuse_damage = settings->is_strict ? warning_refuse : NULL };
}
