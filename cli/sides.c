#include "cli/sides.h"

#include "base/str.h"
#include "cli/console.h"

#define BASE_PREFIX "base-"

static const double DEFAULT_CONFIDENCE = 95;

const struct option_group side_options = {
	"Sides (each recording is one run)",
	(const struct option[]){
		{ "vs", NULL,
		  "the recordings before it are the base, and those after it the head" },
		{ "base-per", "N", "the base's own --per" },
		{ "base-symfs", "DIR", "the base's own --symfs" },
		{ "base-symdir", "DIR", "the base's own --symdir" },
		{ "base-kallsyms", "FILE", "the base's own --kallsyms", .is_input = true },
		{ "base-vmlinux", "FILE", "the base's own --vmlinux", .is_input = true },
		{ "base-proguard-mapping", "FILE", "the base's own --proguard-mapping",
		  .is_input = true },
		{ "confidence", "PERCENT", "of intervals and verdicts (default: 95)" },
		{ 0 },
	},
};

static bool split_recordings(struct sides *sides, struct error *err)
{
	const struct args *args = &sides->invocation->args;
	const struct given_option *vs = args_find(args, "vs");

	if (!vs) {
		array_for_each (path, &sides->invocation->recordings)
			array_push(&sides->paths[SIDE_HEAD], *path);
		return true;
	}
	for (size_t i = 0; i < args->words.count; i++)
		array_push(&sides->paths[i < vs->words_before ? SIDE_BASE : SIDE_HEAD],
			   args->words.items[i]);
	array_for_each (given, &args->options) {
		if (str_equal(given->option->name, "input"))
			array_push(&sides->paths[given < vs ? SIDE_BASE : SIDE_HEAD], given->value);
		if (given->option == vs->option && given != vs)
			return error_set(err, ERROR_USAGE, "--vs can stand only once");
	}
	return (sides->paths[SIDE_BASE].count && sides->paths[SIDE_HEAD].count) ||
	       error_set(err, ERROR_USAGE, "--vs needs a recording before it and one after it");
}

static bool read_base_settings(struct sides *sides, struct error *err)
{
	const struct invocation *invocation = sides->invocation;
	struct command_options options;

	command_options_init(&options, invocation->command);
	array_for_each (given, &invocation->args.options) {
		if (!str_starts_with(given->option->name, BASE_PREFIX))
			continue;

		AUTO_FREE char *word =
			mem_printf("--%s", given->option->name + strlen(BASE_PREFIX));
		array_push(
			&sides->base_args.options,
			(struct given_option){ option_find(options.groups, word), given->value });
	}
	if (args_flag(&invocation->args, "base-per") && !args_flag(&invocation->args, "per"))
		return error_set(err, ERROR_USAGE, "--base-per needs a --per for the other side");
	return settings_init(&sides->base_settings, &sides->base_args, true, err) ||
	       error_wrap(err, "for the base");
}

bool sides_init(struct sides *sides, const struct invocation *invocation, struct error *err)
{
	double confidence = DEFAULT_CONFIDENCE;

	*sides = (struct sides){ invocation };
	comparison_init(&sides->comparison, &invocation->settings.naming);
	if (!split_recordings(sides, err) || !read_base_settings(sides, err) ||
	    !args_number(&invocation->args, "confidence", true, &confidence, err))
		return false;
	sides->comparison.alpha = (100 - confidence) / 100;
	sides->comparison.keeps_parameters = invocation->settings.names_were_chosen;
	return (confidence > 50 && confidence < 100) ||
	       error_set(err, ERROR_USAGE,
			 "--confidence takes a percentage above 50 and below 100");
}

void sides_deinit(struct sides *sides)
{
	comparison_deinit(&sides->comparison);
	settings_deinit(&sides->base_settings);
	args_deinit(&sides->base_args);
	array_free(&sides->paths[SIDE_BASE]);
	array_free(&sides->paths[SIDE_HEAD]);
}

/* The command's, but for what the base has of its own. Borrows from both. */
static struct settings settings_of_base(const struct sides *sides)
{
	const struct settings *own = &sides->base_settings;
	struct settings settings = sides->invocation->settings;
	struct symbol_options *symbols = &settings.symbols;

	settings.per = own->per > 0 ? own->per : settings.per;
	symbols->symfs = own->symbols.symfs ? own->symbols.symfs : symbols->symfs;
	symbols->symdirs = own->symbols.symdirs.count ? own->symbols.symdirs : symbols->symdirs;
	symbols->kallsyms = own->symbols.kallsyms ? own->symbols.kallsyms : symbols->kallsyms;
	symbols->vmlinux = own->symbols.vmlinux ? own->symbols.vmlinux : symbols->vmlinux;
	symbols->proguard = own->symbols.proguard ? own->symbols.proguard : symbols->proguard;
	return settings;
}

static bool read_side(struct sides *sides, enum side_name name, const struct settings *settings,
		      struct progress *progress, struct error *err)
{
	struct comparison *comparison = &sides->comparison;
	struct engine_options options = settings_engine(settings, progress);

	comparison->sides[name].per = settings->per;
	comparison_add_runs(comparison, name, &sides->paths[name]);
	array_for_each (run, &comparison->sides[name].runs) {
		struct query *query = &(*run)->query;

		settings_apply(settings, comparison->frames, query);
		if (!engine_run(&options, &(*run)->path, 1, &query, 1, err))
			return false;
	}
	return true;
}

bool sides_measure(struct sides *sides, const struct metric *metrics, size_t metric_count,
		   struct error *err)
{
	const struct settings *head = &sides->invocation->settings;
	struct settings base = settings_of_base(sides);
	struct progress_bar *bar = progress_bar_start(!head->is_quiet);

	sides->comparison.metrics = metrics;
	sides->comparison.metric_count = metric_count;

	bool ok = read_side(sides, SIDE_BASE, &base, progress_bar_counter(bar), err) &&
		  read_side(sides, SIDE_HEAD, head, progress_bar_counter(bar), err);
	progress_bar_stop(bar);
	return ok && comparison_conclude(&sides->comparison, err);
}

enum exit_code sides_finish(const struct sides *sides, bool ok, const struct error *err)
{
	/* They often explain why nothing matched. Any other error stands alone. */
	if (!sides->invocation->settings.is_quiet && (ok || err->kind == ERROR_NO_MATCH))
		console_warn(&sides->comparison.warnings);
	return ok ? EXIT_DONE : command_fail(err);
}
