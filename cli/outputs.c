#include "cli/outputs.h"

#include "base/str.h"

static bool open_checked(struct output *output, const struct invocation *invocation,
			 const char *path, struct error *err)
{
	return invocation_check_output(invocation, path, err) && output_open(output, path, err);
}

static bool go_to_one_place(const struct output *a, const struct output *b)
{
	return a->file && b->file &&
	       (a->file == b->file || (a->target && b->target && str_equal(a->target, b->target)));
}

bool outputs_open(struct outputs *outputs, const struct invocation *invocation,
		  const char *const *options, struct error *err)
{
	struct output *report = &outputs->report;

	*outputs = (struct outputs){ 0 };
	if (!open_checked(report, invocation, invocation->settings.output_path, err))
		return false;
	for (size_t i = 0; options[i]; i++) {
		const char *path = args_string(&invocation->args, options[i]);
		struct output *extra = &outputs->extras[i];

		if (path && !open_checked(extra, invocation, path, err))
			return false;
		if (extra->file == stdout && report->file == stdout)
			output_abandon(report);

		bool is_taken = go_to_one_place(extra, report);
		for (size_t earlier = 0; earlier < i; earlier++)
			is_taken |= go_to_one_place(extra, &outputs->extras[earlier]);
		if (is_taken)
			return error_set(err, ERROR_USAGE, "--%s %s: another output goes there",
					 options[i], path);
	}
	return true;
}

bool outputs_replace(const struct outputs *outputs, const char *path)
{
	AUTO_FREE char *target = output_target(path);
	bool replaces = outputs->report.target && str_equal(outputs->report.target, target);

	for (const struct output *extra = outputs->extras;
	     extra < outputs->extras + EXTRA_FILES_MAX; extra++)
		replaces |= extra->target && str_equal(extra->target, target);
	return replaces;
}

bool outputs_commit_extras(struct outputs *outputs, struct error *err)
{
	for (size_t i = 0; i < EXTRA_FILES_MAX; i++)
		if (outputs->extras[i].file && !output_commit(&outputs->extras[i], err))
			return false;
	return true;
}

void outputs_abandon(struct outputs *outputs)
{
	for (size_t i = 0; i < EXTRA_FILES_MAX; i++)
		output_abandon(&outputs->extras[i]);
	output_abandon(&outputs->report);
}
