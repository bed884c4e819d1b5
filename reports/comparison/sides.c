#include "reports/comparison/sides.h"

#include "base/str.h"

#define BASE_PREFIX "base-"

static const double DEFAULT_CONFIDENCE = 95;

static bool split_recordings(struct side *sides, const struct request *request, struct error *err)
{
	const struct args *args = &request->args;
	const struct given_option *vs = args_find(args, "vs");

	if (!vs) {
		array_for_each (path, &request->recordings)
			array_push(&sides[SIDE_HEAD].paths, *path);
		return true;
	}
	for (size_t i = 0; i < args->words.count; i++)
		array_push(&sides[i < vs->words_before ? SIDE_BASE : SIDE_HEAD].paths,
			   args->words.items[i]);
	array_for_each (given, &args->options) {
		if (str_equal(given->option->name, "input"))
			array_push(&sides[given < vs ? SIDE_BASE : SIDE_HEAD].paths, given->value);
		if (given->option == vs->option && given != vs)
			return error_set(err, ERROR_USAGE, "--vs can stand only once");
	}
	return (sides[SIDE_BASE].paths.count && sides[SIDE_HEAD].paths.count) ||
	       error_set(err, ERROR_USAGE, "--vs needs a recording before it and one after it");
}

static bool read_base_settings(struct comparison *comparison, const struct args *args,
			       struct error *err)
{
	static const struct option_group *const groups[] = { &symbol_options, &weight_options,
							     NULL };
	struct args own = { 0 };

	if (args_flag(args, "base-per") && !args_flag(args, "per"))
		return error_set(err, ERROR_USAGE, "--base-per needs a --per for the other side");
	if (args_flag(args, "base-per") && str_equal(args_string(args, "base-per"), "range"))
		return error_set(
			err, ERROR_USAGE,
			"--base-per takes a number; --per range counts the ranges of both sides");
	array_for_each (given, &args->options) {
		if (!str_starts_with(given->option->name, BASE_PREFIX))
			continue;

		AUTO_FREE char *word =
			mem_printf("--%s", given->option->name + strlen(BASE_PREFIX));
		const struct option *shared = option_find(groups, word);
		if (shared)
			array_push(&own.options, (struct given_option){ .option = shared,
									.value = given->value });
	}

	bool ok = settings_init(&comparison->base_settings, &own, true, err);
	args_deinit(&own);
	return ok || error_wrap(err, "for the base");
}

bool sides_read(struct comparison *comparison, const struct request *request, struct error *err)
{
	struct side *sides = comparison->sides;
	double confidence = DEFAULT_CONFIDENCE;

	if (!split_recordings(sides, request, err) ||
	    !read_base_settings(comparison, &request->args, err) ||
	    !args_number(&request->args, "confidence", true, &confidence, err))
		return false;
	sides[SIDE_HEAD].per = request->settings.per;
	sides[SIDE_BASE].per = comparison->base_settings.per > 0 ? comparison->base_settings.per :
								   request->settings.per;
	sides[SIDE_HEAD].is_per_range = request->settings.ranges.are_units_of_work;
	sides[SIDE_BASE].is_per_range = sides[SIDE_HEAD].is_per_range && sides[SIDE_BASE].per <= 0;
	comparison->alpha = (100 - confidence) / 100;
	return (confidence > 50 && confidence < 100) ||
	       error_set(err, ERROR_USAGE,
			 "--confidence takes a percentage above 50 and below 100");
}
