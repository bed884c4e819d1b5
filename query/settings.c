#include "query/settings.h"

#include <ctype.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "base/workers.h"
#include "query/range_options.h"

bool args_duration(const struct args *args, const char *name, struct duration *duration,
		   struct error *err)
{
	const char *text = args_string(args, name);
	return !text || duration_parse(text, duration, err) || error_wrap(err, "--%s", name);
}

/* A mistyped path would otherwise show only as missing names. */
static bool check_paths(const struct args *args, const char *name, bool are_folders,
			struct error *err)
{
	array_for_each (given, &args->options) {
		if (!str_equal(given->option->name, name))
			continue;
		if (access(given->value, R_OK) != 0)
			return error_errno(err, "--%s %s", name, given->value);
		if (file_is_directory(given->value) != are_folders)
			return error_set(err, ERROR_USAGE, "--%s %s: %s a directory", name,
					 given->value, are_folders ? "not" : "is");
	}
	return true;
}

static bool read_symbol_options(struct settings *settings, const struct args *args,
				struct error *err)
{
	string_list maps = args_all(args, "proguard-mapping");
	bool has_maps = maps.count;

	settings->proguard = has_maps ? proguard_read(maps.items, maps.count, err) : NULL;
	array_free(&maps);
	settings->symbols = (struct symbol_options){
		.symfs = args_string(args, "symfs"),
		.symdirs = args_all(args, "symdir"),
		.kallsyms = args_string(args, "kallsyms"),
		.vmlinux = args_string(args, "vmlinux"),
		.proguard = settings->proguard,
		.shows_art_frames = args_flag(args, "show-art-frames"),
		.stitches = args_flag(args, "stitch"),
	};
	return (settings->proguard || !has_maps) && check_paths(args, "symfs", true, err) &&
	       check_paths(args, "symdir", true, err) &&
	       check_paths(args, "kallsyms", false, err) &&
	       check_paths(args, "vmlinux", false, err);
}

static bool read_name_options(struct settings *settings, const struct args *args, struct error *err)
{
	static const char *const styles[] = { "full", "short", "raw", NULL };
	static const char *const details[] = { "binary", "function", "address", NULL };
	int style = NAMES_FULL;
	int detail = NAMELESS_BY_BINARY;

	if (!args_choice(args, "names", styles, &style, err) ||
	    !args_choice(args, "unresolved", details, &detail, err))
		return false;
	settings->naming.style = (enum name_style)style;
	settings->naming.unresolved = (enum nameless_detail)detail;
	settings->unresolved_was_chosen = args_flag(args, "unresolved");
	settings->names_were_chosen = args_flag(args, "names");
	settings->naming.keeps_inlined = args_flag(args, "inline");
	settings->naming.keeps_lines = args_flag(args, "lines");

	array_for_each (given, &args->options) {
		if (!str_equal(given->option->name, "rename"))
			continue;
		/* The last, since what is replaced may be operator=. */
		const char *equals = strrchr(given->value, '=');
		if (!equals || equals == given->value)
			return error_set(err, ERROR_USAGE, "--rename takes OLD=NEW, not '%s'",
					 given->value);
		array_push(&settings->naming.renames,
			   (struct rename){ arena_text(&settings->arena, given->value,
						       (size_t)(equals - given->value)),
					    equals + 1 });
	}
	return true;
}

static bool take_id(const char **text, int64_t *id)
{
	size_t digits = strspn(*text, "0123456789");

	*id = strtoll(*text, NULL, 10);
	*text += digits;
	return digits && *id <= INT32_MAX;
}

static bool parse_id_ranges(const char *text, id_ranges *ranges)
{
	do {
		struct id_range range;

		text += strspn(text, " ");
		if (!take_id(&text, &range.first))
			return false;
		range.last = range.first;
		if (*text == '-' &&
		    (text++, !take_id(&text, &range.last) || range.last < range.first))
			return false;
		array_push(ranges, range);
	} while (*text++ == ',');
	return !text[-1];
}

static bool read_ids(const struct args *args, const char *name, id_ranges *ranges,
		     struct error *err)
{
	array_for_each (given, &args->options)
		if (str_equal(given->option->name, name) && !parse_id_ranges(given->value, ranges))
			return error_set(err, ERROR_USAGE,
					 "--%s takes numbers and ranges such as 12,20-29, not '%s'",
					 name, given->value);
	return true;
}

static bool parse_states(const char *text, uint32_t *states)
{
	do {
		text += strspn(text, " ");

		size_t length = strcspn(text, ", ");
		size_t state = 0;
		while (state_names[state] && (strlen(state_names[state]) != length ||
					      strncmp(state_names[state], text, length) != 0))
			state++;
		if (!state_names[state])
			return false;
		*states |= 1u << state;
		text += length + strspn(text + length, " ");
	} while (*text++ == ',');
	return !text[-1];
}

/* The states decide whether running time and waits count, and so stand for a --trace-offcpu. */
static bool read_wait_options(struct settings *settings, const struct args *args, struct error *err)
{
	static const char *const treatments[] = { "keep", "drop", NULL };
	uint32_t *states = &settings->selection.states;
	int drops = false;

	if (!args_choice(args, "unfinished-waits", treatments, &drops, err))
		return false;
	settings->selection.drops_unfinished_waits = drops;
	array_for_each (given, &args->options)
		if (str_equal(given->option->name, "state") && !parse_states(given->value, states))
			return error_set(
				err, ERROR_USAGE,
				"--state takes running, runnable, sleeping, uninterruptible "
				"or unknown, with commas, not '%s'",
				given->value);
	if (!*states)
		return true;

	enum off_cpu_mode *mode = &settings->events.off_cpu;
	bool has_running = *states & SELECTS_RUNNING;
	bool has_waits = *states & ~SELECTS_RUNNING;
	if ((*mode == OFF_CPU_ON && !has_running) || (*mode == OFF_CPU_OFF && !has_waits))
		return error_set(err, ERROR_USAGE, "--trace-offcpu leaves out all of --state");
	if (!has_running || !has_waits)
		*mode = has_running ? OFF_CPU_ON : OFF_CPU_OFF;
	else if (*mode == OFF_CPU_UNSAID)
		*mode = OFF_CPU_MIXED;
	return true;
}

static bool read_selection_options(struct settings *settings, const struct args *args,
				   struct error *err)
{
	static const char *const modes[] = { "on-cpu", "off-cpu", "on-off-cpu", "mixed-on-off-cpu",
					     NULL };
	struct selection *selection = &settings->selection;
	int mode = -1;

	if (!args_choice(args, "trace-offcpu", modes, &mode, err))
		return false;
	settings->events = (struct event_request){ args_all(args, "event"),
						   (enum off_cpu_mode)(OFF_CPU_ON + mode) };
	selection->folds_recursion = args_flag(args, "fold-recursion");
	return settings_pattern_option(settings, args, "root", PATTERN_FOR_FRAMES, &selection->root,
				       err) &&
	       read_wait_options(settings, args, err) &&
	       read_ids(args, "pid", &selection->pids, err) &&
	       read_ids(args, "tid", &selection->tids, err) &&
	       read_ids(args, "cpu", &selection->cpus, err) &&
	       settings_pattern_option(settings, args, "process", PATTERN_FOR_TEXT,
				       &selection->process, err) &&
	       settings_pattern_option(settings, args, "thread", PATTERN_FOR_TEXT,
				       &selection->thread, err) &&
	       settings_pattern_option(settings, args, "exclude-thread", PATTERN_FOR_TEXT,
				       &selection->excluded_thread, err) &&
	       settings_pattern_option(settings, args, "thread-of", PATTERN_FOR_FRAMES,
				       &selection->thread_of, err) &&
	       settings_pattern_option(settings, args, "only", PATTERN_FOR_FRAMES, &selection->only,
				       err) &&
	       settings_pattern_option(settings, args, "focus", PATTERN_FOR_FRAMES,
				       &selection->focus, err) &&
	       settings_pattern_option(settings, args, "ignore", PATTERN_FOR_FRAMES,
				       &selection->ignore, err) &&
	       settings_pattern_option(settings, args, "hide", PATTERN_FOR_SKIPPING,
				       &selection->hide, err);
}

bool names_export_format(const struct given_option *given)
{
	return str_equal(given->option->name, "to") && str_equal(given->option->value, "FORMAT") &&
	       isalpha((unsigned char)*given->value);
}

static bool read_window_end(const struct args *args, struct duration *to, struct error *err)
{
	array_for_each (given, &args->options) {
		if (!str_equal(given->option->name, "to") || names_export_format(given))
			continue;
		*to = (struct duration){ 0 };
		if (!duration_parse(given->value, to, err))
			return error_wrap(err, "--to");
	}
	return true;
}

static bool read_window_options(struct settings *settings, const struct args *args,
				struct error *err)
{
	struct window_request *window = &settings->window;
	const struct duration *from = &window->from;
	const struct duration *to = &window->to;

	if (!args_duration(args, "from", &window->from, err) ||
	    !read_window_end(args, &window->to, err))
		return false;
	if (to->is_given && from->is_percent == to->is_percent &&
	    (from->is_percent ? from->percent > to->percent : from->nanoseconds > to->nanoseconds))
		return error_set(err, ERROR_USAGE, "--from is later than --to");
	return args_duration(args, "tail", &window->tail, err) &&
	       settings_pattern_option(settings, args, "until-last", PATTERN_FOR_FRAMES,
				       &window->until_last, err) &&
	       settings_pattern_option(settings, args, "after-first", PATTERN_FOR_FRAMES,
				       &window->after_first, err);
}

static bool read_per(struct settings *settings, const struct args *args, struct error *err)
{
	const char *text = args_string(args, "per");

	if (text && str_equal(text, "range")) {
		settings->ranges.are_units_of_work = true;
		return ranges_are_requested(&settings->ranges) ||
		       error_set(err, ERROR_USAGE,
				 "--per range needs --within, --marker, --marker-event or "
				 "--begin-event");
	}
	if (!args_number(args, "per", false, &settings->per, err))
		return false;
	return !text || settings->per >= 1e-6 ||
	       error_set(err, ERROR_USAGE, "--per takes a number above 0, or `range`");
}

static bool read_weight_options(struct settings *settings, const struct args *args,
				struct error *err)
{
	static const char *const kinds[] = { "period", "samples", "field:NAME", NULL };
	const char *kind = args_string(args, "weight");
	int by_samples = false;

	if (kind && str_starts_with(kind, "field:") && kind[strlen("field:")])
		settings->events.weight_field = kind + strlen("field:");
	if (settings->events.weight_field && settings->events.off_cpu == OFF_CPU_OFF)
		return error_set(err, ERROR_USAGE, "waits have no fields to weigh by");
	if ((!settings->events.weight_field &&
	     !args_choice(args, "weight", kinds, &by_samples, err)) ||
	    !read_per(settings, args, err))
		return false;
	settings->weighs_by_samples = by_samples;
	return true;
}

static bool read_input_options(struct settings *settings, const struct args *args,
			       struct error *err)
{
	size_t workers = 0;

	if (!args_count(args, "jobs", 1, WORKERS_LIMIT, &workers, err))
		return false;
	settings->workers = workers ? (unsigned)workers : workers_default_count();
	settings->is_strict = args_flag(args, "strict");
	return true;
}

bool settings_init(struct settings *settings, const struct args *args, bool selects,
		   struct error *err)
{
	*settings = (struct settings){ 0 };
	return read_input_options(settings, args, err) && read_name_options(settings, args, err) &&
	       (!selects || read_selection_options(settings, args, err)) &&
	       read_window_options(settings, args, err) &&
	       range_options_read(settings, args, err) &&
	       read_weight_options(settings, args, err) && read_symbol_options(settings, args, err);
}

void settings_deinit(struct settings *settings)
{
	array_for_each (pattern, &settings->patterns)
		pattern_destroy(*pattern);
	array_free(&settings->patterns);
	array_free(&settings->used_patterns);
	array_free(&settings->symbols.symdirs);
	array_free(&settings->naming.renames);
	array_free(&settings->selection.pids);
	array_free(&settings->selection.tids);
	array_free(&settings->selection.cpus);
	array_free(&settings->events.names);
	range_file_deinit(&settings->range_file);
	proguard_destroy(settings->proguard);
	arena_deinit(&settings->arena);
}

void settings_apply(const struct settings *settings, struct frame_table *frames,
		    struct query *query)
{
	query->frames = frames;
	query->selection = settings->selection;
	query->events = settings->events;
	query->window = settings->window;
	query->ranges = settings->ranges;
	query->patterns = settings->used_patterns;
	query->finds_code_in_library = settings->finds_code_in_library;
	query->weighs_by_samples = settings->weighs_by_samples;
}
