#include "lib/loading.h"

#include "base/job.h"
#include "base/str.h"
#include "profile/open.h"
#include "profile/sources/loaded/loaded_source.h"

struct loading {
	struct question *question;
	struct context context;
	ARRAY(struct profile *) profiles;
};

struct loading *loading_create(struct question *question)
{
	struct loading *loading = mem_zeroed(1, sizeof(*loading));

	loading->question = question_retain(question);
	return loading;
}

static void close_files(struct loading *loading)
{
	array_for_each (profile, &loading->profiles)
		profile_close(*profile);
	array_free(&loading->profiles);
}

void loading_destroy(struct loading *loading)
{
	close_files(loading);
	context_deinit(&loading->context);
	question_release(loading->question);
	free(loading);
}

const struct request *loading_request(const struct loading *loading)
{
	return &loading->question->invocation.request;
}

static bool have_same_values(const struct args *a, const struct args *b, const char *name)
{
	string_list left = args_all(a, name), right = args_all(b, name);
	bool are_same = left.count == right.count;

	for (size_t i = 0; are_same && i < left.count; i++)
		are_same = !left.items[i] || str_equal(left.items[i], right.items[i]);
	array_free(&left);
	array_free(&right);
	return are_same;
}

/* Frames can be given other names afterwards, but cannot gain what was not read. */
static bool has_same_detail(struct naming own, struct naming other)
{
	other.style = own.style;
	other.renames = own.renames;
	return naming_equal(&own, &other);
}

bool loading_suits(const struct loading *loading, const struct request *request)
{
	const struct request *own = loading_request(loading);

	for (const struct option *option = symbol_options.options; option->name; option++)
		if (!have_same_values(&own->args, &request->args, option->name))
			return false;
	return has_same_detail(own->settings.naming, request->settings.naming) &&
	       own->settings.is_strict == request->settings.is_strict &&
	       own->keeps_arguments == request->keeps_arguments;
}

bool loading_is_open(const struct loading *loading)
{
	return loading->profiles.count;
}

bool loading_open(struct loading *loading, struct error *err)
{
	const struct request *request = loading_request(loading);
	const struct naming *naming = &request->settings.naming;

	context_deinit(&loading->context);
	loading->context = request_context(request);
	context_init(&loading->context, &naming, 1);
	array_for_each (path, &request->recordings) {
		struct profile *profile = profile_open(&loading->context, *path, err);

		if (!profile) {
			close_files(loading);
			return false;
		}
		array_push(&loading->profiles, loaded_profile_create(profile));
	}
	return true;
}

bool loading_read(struct loading *loading, struct question *question, struct report *report,
		  struct view view, struct error *err)
{
	const struct request *request = &question->invocation.request;
	struct query *query = &report->query;
	/* A table of other names borrows them from the question, and so must go when that does. */
	bool has_same_names =
		naming_equal(&request->settings.naming, &loading_request(loading)->settings.naming);

	loading->context.workers = request->settings.workers;
	report_connect(report, request, has_same_names ? &loading->context : &question->context,
		       view);
	/* A read that was cancelled may have passed for a missing binary. */
	if (query_run_profiles(loading->profiles.items, loading->profiles.count, &query, 1, err) &&
	    job_goes_on(err))
		return true;
	close_files(loading);
	return false;
}
