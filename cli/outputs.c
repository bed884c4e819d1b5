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

static bool open_file(struct outputs *outputs, size_t index, const struct invocation *invocation,
		      const char *option, struct error *err)
{
	const char *path = args_string(&invocation->request.args, option);
	struct output *file = &outputs->files[index];

	if (path && !open_checked(file, invocation, path, err))
		return false;
	if (file->file == stdout && outputs->report.file == stdout)
		output_abandon(&outputs->report);

	bool is_taken = go_to_one_place(file, &outputs->report);
	for (size_t earlier = 0; earlier < index; earlier++)
		is_taken |= go_to_one_place(file, &outputs->files[earlier]);
	return !is_taken ||
	       error_set(err, ERROR_USAGE, "--%s %s: another output goes there", option, path);
}

static bool plan_appending(struct outputs *outputs, size_t index,
			   const struct invocation *invocation, const char *option,
			   struct error *err)
{
	const char *path = outputs->appended_paths[index] =
		args_string(&invocation->request.args, option);

	if (!path)
		return true;
	if (str_equal(path, "-"))
		return error_set(err, ERROR_USAGE, "--%s appends to a file; --format md prints it",
				 option);

	AUTO_FREE char *target = output_target(path);
	bool is_taken = outputs->report.target && str_equal(outputs->report.target, target);
	for (const struct output *file = outputs->files; file < outputs->files + REPORT_FILES_MAX;
	     file++)
		is_taken |= file->target && str_equal(file->target, target);
	if (is_taken)
		return error_set(err, ERROR_USAGE, "--%s %s: another output goes there", option,
				 path);
	return invocation_check_output(invocation, path, err);
}

bool outputs_open(struct outputs *outputs, const struct invocation *invocation,
		  const struct report_file *files, struct error *err)
{
	bool ok = open_checked(&outputs->report, invocation, invocation->request.output_path, err);

	for (size_t i = 0; ok && files && files[i].option; i++)
		ok = files[i].appends || open_file(outputs, i, invocation, files[i].option, err);
	for (size_t i = 0; ok && files && files[i].option; i++)
		ok = !files[i].appends ||
		     plan_appending(outputs, i, invocation, files[i].option, err);
	return ok;
}

static bool append(const char *path, const struct report_file *what, struct report *report,
		   struct error *err)
{
	FILE *file = fopen(path, "ae");

	if (!file)
		return error_errno(err, "%s: cannot write", path);
	what->write(report, file);

	bool ok = !ferror(file);
	return (fclose(file) == 0 && ok) || error_errno(err, "%s: cannot write", path);
}

bool outputs_write(struct outputs *outputs, struct report *report, struct error *err)
{
	const struct report_file *files = report->ops->files;

	for (size_t i = 0; files && files[i].option; i++) {
		if (outputs->appended_paths[i] &&
		    !append(outputs->appended_paths[i], &files[i], report, err))
			return false;
		if (outputs->files[i].file)
			files[i].write(report, outputs->files[i].file);
	}
	for (size_t i = 0; i < REPORT_FILES_MAX; i++)
		if (outputs->files[i].file && !output_commit(&outputs->files[i], err))
			return false;
	if (!outputs->report.file)
		return true;
	report_print(report);
	return output_commit(&outputs->report, err);
}

void outputs_abandon(struct outputs *outputs)
{
	for (size_t i = 0; i < REPORT_FILES_MAX; i++)
		output_abandon(&outputs->files[i]);
	output_abandon(&outputs->report);
}
