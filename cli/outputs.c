#include "cli/outputs.h"

#include "base/str.h"

static bool open_checked(struct output *output, const struct invocation *invocation,
			 const char *path, struct error *err)
{
	if (invocation->is_captured && destination_is_standard(path))
		return error_set(err, ERROR_USAGE, "only the program writes to standard output");
	return invocation_check_output(invocation, path, err) && output_open(output, path, err);
}

static bool is_same_place(struct destination a, struct destination b)
{
	return a.file && b.file ? str_equal(a.file, b.file) :
				  a.descriptor >= 0 && a.descriptor == b.descriptor;
}

/* A device such as /dev/null, or a log, can take several. */
static bool is_taken(const struct outputs *outputs, const char *path)
{
	struct destination wanted = destination_of(path);
	bool is_found = false;

	for (size_t i = 0; i <= REPORT_FILES_MAX; i++) {
		const struct output *other =
			i < REPORT_FILES_MAX ? &outputs->files[i] : &outputs->report;

		is_found |= (other->is_replaced || output_is_standard(other)) &&
			    is_same_place(wanted, other->destination);
	}
	free(wanted.file);
	return is_found;
}

static bool check_free(const struct outputs *outputs, const char *option, const char *path,
		       struct error *err)
{
	return !is_taken(outputs, path) ||
	       error_set(err, ERROR_USAGE, "--%s %s: another output goes there", option, path);
}

static bool open_file(struct outputs *outputs, size_t index, const struct invocation *invocation,
		      const char *option, struct error *err)
{
	const char *path = args_string(&invocation->request.args, option);

	if (!path)
		return true;
	if (destination_is_standard(path) && output_is_standard(&outputs->report))
		output_abandon(&outputs->report);
	return check_free(outputs, option, path, err) &&
	       open_checked(&outputs->files[index], invocation, path, err);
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
	return destination_is_standard(path) || (check_free(outputs, option, path, err) &&
						 invocation_check_output(invocation, path, err));
}

bool outputs_open(struct outputs *outputs, const struct invocation *invocation,
		  const struct report_file *files, struct error *err)
{
	const char *path = invocation->request.output_path;
	bool ok = (invocation->is_captured && destination_is_standard(path)) ||
		  open_checked(&outputs->report, invocation, path, err);

	for (size_t i = 0; ok && files && files[i].option; i++)
		ok = files[i].appends || open_file(outputs, i, invocation, files[i].option, err);
	for (size_t i = 0; ok && files && files[i].option; i++)
		ok = !files[i].appends ||
		     plan_appending(outputs, i, invocation, files[i].option, err);
	return ok;
}

struct appended_file {
	const struct report_file *what;
	struct report *report;
};

static void print_appended(void *state, FILE *out)
{
	const struct appended_file *file = state;

	file->what->write(file->report, out);
}

bool outputs_write(struct outputs *outputs, struct report *report, struct error *err)
{
	const struct report_file *files = report->ops->files;

	for (size_t i = 0; files && files[i].option; i++) {
		if (outputs->appended_paths[i] &&
		    !output_append(outputs->appended_paths[i], print_appended,
				   &(struct appended_file){ .what = &files[i], .report = report },
				   err))
			return false;
		if (outputs->files[i].file)
			files[i].write(report, outputs->files[i].file);
	}
	for (size_t i = 0; i < REPORT_FILES_MAX; i++)
		if (outputs->files[i].file && !output_commit(&outputs->files[i], err))
			return false;
	if (!outputs->report.file)
		return true;
	return report_print(report, err) && output_commit(&outputs->report, err);
}

void outputs_abandon(struct outputs *outputs)
{
	for (size_t i = 0; i < REPORT_FILES_MAX; i++)
		output_abandon(&outputs->files[i]);
	output_abandon(&outputs->report);
}
