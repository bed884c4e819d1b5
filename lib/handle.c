#include "lib/handle.h"

#include <unistd.h>

#include "base/str.h"
#include "base/workers.h"
#include "profile/open.h"
#include "reports/format/capture.h"

/* The arguments of perfsift_open are read as those of a command. */
static const struct command open_command = {
	.name = "open",
	.groups = { &input_options, &symbol_options, &name_options },
};

const char *perfsift_version(void)
{
	return PACKAGE_VERSION;
}

struct perfsift_profile *perfsift_create(void)
{
	return mem_zeroed(1, sizeof(struct perfsift_profile));
}

static void close_recordings(struct perfsift_profile *handle)
{
	array_for_each (loading, &handle->loadings)
		loading_destroy(*loading);
	array_free(&handle->loadings);
	array_free(&handle->files);
	free(handle->folder);
	handle->folder = NULL;
	handle->reads_pipe = false;
}

void perfsift_close(struct perfsift_profile *profile)
{
	if (!profile)
		return;
	close_recordings(profile);
	free(profile->warnings);
	free(profile);
}

void perfsift_cancel(struct perfsift_profile *profile)
{
	profile->job.is_cancelled = true;
}

const char *perfsift_error(const struct perfsift_profile *profile)
{
	return profile->error.text;
}

const char *perfsift_warnings(const struct perfsift_profile *profile)
{
	return profile->warnings ? profile->warnings : "[]";
}

enum perfsift_status handle_call(struct perfsift_profile *handle,
				 bool (*work)(void *state, unsigned worker, struct error *err),
				 void *state)
{
	static const enum perfsift_status statuses[] = {
		[ERROR_IO] = PERFSIFT_ERROR_IO,
		[ERROR_CORRUPT] = PERFSIFT_ERROR_CORRUPT,
		[ERROR_UNSUPPORTED] = PERFSIFT_ERROR_UNSUPPORTED,
		[ERROR_UNPLACED] = PERFSIFT_ERROR_UNSUPPORTED,
		[ERROR_USAGE] = PERFSIFT_ERROR_USAGE,
		[ERROR_NO_MATCH] = PERFSIFT_ERROR_NO_MATCH,
	};

	handle->job.is_cancelled = false;
	free(handle->warnings);
	handle->warnings = NULL;
	if (workers_run_job(&handle->job, work, state, &handle->error)) {
		handle->error.text[0] = '\0';
		return PERFSIFT_OK;
	}
	if (!handle->job.is_cancelled)
		return statuses[handle->error.kind];
	error_format(&handle->error, ERROR_IO, "cancelled");
	return PERFSIFT_ERROR_CANCELLED;
}

void handle_keep_warnings(struct perfsift_profile *handle, const struct warnings *warnings)
{
	struct capture capture;

	capture_begin(&capture, FORMAT_JSON);
	report_json_warning_list(&(struct json){ .out = capture.view.out }, NULL, warnings);
	free(handle->warnings);
	handle->warnings = capture_end(&capture);
}

struct open_call {
	struct perfsift_profile *handle;
	const char *const *arguments;
};

/* Zeroed for what is no regular file. */
static struct stat status_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status : (struct stat){ 0 };
}

static bool open_recordings(void *state, unsigned worker, struct error *err)
{
	const struct open_call *call = state;
	struct question *question =
		question_create(&open_command, NULL, NULL, call->arguments, err);

	(void)worker;
	close_recordings(call->handle);
	if (!question)
		return false;

	struct loading *loading = loading_create(question);
	question_release(question);
	array_push(&call->handle->loadings, loading);
	call->handle->reads_pipe =
		!profile_paths_can_be_reread(&loading_request(loading)->recordings);
	call->handle->folder = getcwd(NULL, 0);
	array_for_each (path, &loading_request(loading)->recordings)
		array_push(&call->handle->files, status_of(*path));
	if (loading_open(loading, err))
		return true;
	close_recordings(call->handle);
	return false;
}

enum perfsift_status perfsift_open(struct perfsift_profile *profile, const char *const *arguments)
{
	return handle_call(profile, open_recordings,
			   &(struct open_call){ .handle = profile, .arguments = arguments });
}

static const struct request *opening_of(const struct perfsift_profile *handle)
{
	return handle->loadings.count ? loading_request(handle->loadings.items[0]) : NULL;
}

/* Binaries and files are opened late, so once the host changes folder, relative paths would
 * mislead. */
static bool follow_folder(struct perfsift_profile *handle, struct error *err)
{
	AUTO_FREE char *now = handle->folder ? getcwd(NULL, 0) : NULL;

	if (!handle->folder || handle->reads_pipe || (now && str_equal(now, handle->folder)))
		return true;

	struct question *anchored =
		question_create(&open_command, opening_of(handle), handle->folder, NULL, err);
	if (!anchored)
		return false;
	array_for_each (loading, &handle->loadings)
		loading_destroy(*loading);
	handle->loadings.count = 0;
	array_push(&handle->loadings, loading_create(anchored));
	question_release(anchored);
	free(handle->folder);
	handle->folder = NULL;
	return true;
}

struct question *handle_question(struct perfsift_profile *handle, const struct command *command,
				 const char *const *arguments, struct error *err)
{
	return follow_folder(handle, err) ?
		       question_create(command, opening_of(handle), NULL, arguments, err) :
		       NULL;
}

/* A report that reads each recording apart, or names more of them, opens the files itself. */
static bool can_use_loading(const struct perfsift_profile *handle, const struct question *question,
			    const struct report *report)
{
	const struct request *opening = opening_of(handle);

	return opening && !report->ops->read &&
	       command_has_group(question->invocation.command, &input_options) &&
	       question->invocation.request.recordings.count == opening->recordings.count;
}

static struct loading *find_loading(struct perfsift_profile *handle, struct question *question)
{
	array_for_each (loading, &handle->loadings)
		if (loading_suits(*loading, &question->invocation.request))
			return *loading;
	array_push(&handle->loadings, loading_create(question));
	return *array_last(&handle->loadings);
}

static bool check_rereading(const struct perfsift_profile *handle, struct error *err)
{
	if (handle->reads_pipe)
		return error_set(
			err, ERROR_USAGE,
			"a pipe can be read only once, and this question needs it again; save "
			"it to a file");
	for (size_t i = 0; i < handle->files.count; i++) {
		const char *path = opening_of(handle)->recordings.items[i];
		struct stat then = handle->files.items[i], now = status_of(path);

		if (then.st_ino && now.st_ino &&
		    (now.st_ino != then.st_ino || now.st_mtim.tv_sec != then.st_mtim.tv_sec ||
		     now.st_mtim.tv_nsec != then.st_mtim.tv_nsec))
			return error_set(err, ERROR_IO,
					 "%s has changed since it was opened; open it again", path);
	}
	return true;
}

static bool read_files(const struct perfsift_profile *handle, struct question *question,
		       struct report *report, struct view view, struct error *err)
{
	const struct request *request = &question->invocation.request;
	const struct naming *naming = &request->settings.naming;

	question->context = request_context(request);
	context_init(&question->context, &naming, 1);
	report_connect(report, request, &question->context, view);
	return check_rereading(handle, err) &&
	       report_read(report, &question->context, &request->recordings, err);
}

static bool read_loaded(struct perfsift_profile *handle, struct question *question,
			struct report *report, struct view view, struct error *err)
{
	struct loading *loading = find_loading(handle, question);

	return (loading_is_open(loading) ||
		(check_rereading(handle, err) && loading_open(loading, err))) &&
	       loading_read(loading, question, report, view, err);
}

bool handle_answer(struct perfsift_profile *handle, struct question *question,
		   struct report *report, FILE *out, struct error *err)
{
	struct view view = { .out = out, .color = question->invocation.color == COLOR_ALWAYS };
	bool ok = can_use_loading(handle, question, report) ?
			  read_loaded(handle, question, report, view, err) :
			  read_files(handle, question, report, view, err);

	return ok && job_goes_on(err) && report_conclude(report, err);
}
