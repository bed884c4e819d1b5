#include "query/range_options.h"

#include "base/str.h"

#define MARKER_OPTIONS "--marker, --marker-event or --begin-event"

static bool parse_time(const char *name, const char *text, uint64_t *nanoseconds, struct error *err)
{
	struct duration duration;

	if (!duration_parse(text, &duration, err) || duration.is_percent)
		return error_set(
			err, ERROR_USAGE,
			"--%s takes a time with its unit, such as 16.7ms or 250ns, not '%s'", name,
			text);
	*nanoseconds = duration.nanoseconds;
	return true;
}

/* A bare whole number is in nanoseconds, as it is in the file. */
static bool read_offset(const struct args *args, int64_t *offset, struct error *err)
{
	const char *text = args_string(args, "span-offset");
	uint64_t size;

	if (!text)
		return true;

	const char *number = text + (*text == '-' || *text == '+');
	bool is_bare = *number && !number[strspn(number, "0123456789")];
	AUTO_FREE char *time = mem_printf("%s%s", number, is_bare ? "ns" : "");
	if (!parse_time("span-offset", time, &size, err))
		return false;
	*offset = *text == '-' ? -(int64_t)size : (int64_t)size;
	return true;
}

static bool read_file(struct settings *settings, const char *path, struct error *err)
{
	settings->ranges.title = path;
	settings->ranges.file = &settings->range_file;
	return range_file_load(&settings->range_file, path, err);
}

static bool read_markers(struct settings *settings, const struct args *args, struct error *err)
{
	static const char *const scopes[] = { "process", "thread", "all", NULL };
	struct range_request *request = &settings->ranges;
	AUTO_BUFFER struct buffer title = { 0 };
	const char *begin = args_string(args, "begin-event");
	int scope = begin ? SCOPE_THREAD : SCOPE_PROCESS;

	array_for_each (given, &args->options)
		if (str_equal(given->option->name, "marker"))
			buffer_printf(&title, "%s%s", title.size ? " or " : "", given->value);
	request->marker_event = begin ? begin : args_string(args, "marker-event");
	request->end_event = args_string(args, "end-event");
	if (request->marker_event)
		buffer_puts(&title, request->marker_event);
	if (request->end_event)
		buffer_printf(&title, " to %s", request->end_event);
	request->title = arena_strdup(&settings->arena, buffer_text(&title));
	if (!args_choice(args, "marker-scope", scopes, &scope, err))
		return false;
	request->marker_scope = (enum range_scope)scope;
	return settings_pattern_option(settings, args, "marker", PATTERN_FOR_FRAMES,
				       &request->marker, err) &&
	       settings_pattern_option(settings, args, "marker-thread", PATTERN_FOR_TEXT,
				       &request->marker_thread, err);
}

static bool check_origins(const struct args *args, struct error *err)
{
	size_t markers = args_flag(args, "marker");
	size_t files = 0;
	size_t ends = 0;

	array_for_each (given, &args->options) {
		markers += str_equal(given->option->name, "marker-event") ||
			   str_equal(given->option->name, "begin-event");
		ends += str_equal(given->option->name, "end-event");
		files += str_equal(given->option->name, "within");
	}
	if (markers + files > 1 || ends > 1)
		return error_set(err, ERROR_USAGE,
				 "ranges come from one --within, --marker, --marker-event or pair "
				 "of --begin-event and --end-event");

	const struct {
		const char *option;
		bool is_met;
		const char *need;
	} needs[] = {
		{ "span-offset", files, "--within" },
		{ "begin-event", ends, "--end-event" },
		{ "end-event", args_flag(args, "begin-event"), "--begin-event" },
		{ "marker-thread", markers, MARKER_OPTIONS },
		{ "marker-scope", markers, MARKER_OPTIONS },
		{ "span", markers + files, "--within, " MARKER_OPTIONS },
		{ "slower-than", markers + files, "--within, " MARKER_OPTIONS },
	};
	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (args_flag(args, needs[i].option) && !needs[i].is_met)
			return error_set(err, ERROR_USAGE, "--%s needs %s", needs[i].option,
					 needs[i].need);
	return true;
}

bool range_options_read(struct settings *settings, const struct args *args, struct error *err)
{
	struct range_request *request = &settings->ranges;
	const char *path = args_string(args, "within");
	const char *threshold = args_string(args, "slower-than");

	request->has_threshold = threshold != NULL;
	return check_origins(args, err) && read_offset(args, &request->offset, err) &&
	       (!threshold || parse_time("slower-than", threshold, &request->slower_than, err)) &&
	       settings_pattern_option(settings, args, "span", PATTERN_FOR_TEXT, &request->names,
				       err) &&
	       (path ? read_file(settings, path, err) : read_markers(settings, args, err));
}
