#include "reports/gate/kept_runs.h"

#include "profile/open.h"
#include "reports/pack.h"

struct kept_runs {
	struct request request;
	struct context context;
	struct report *pack;
};

struct kept_runs *kept_runs_create(const struct request *request, struct symbol_options symbols,
				   FILE *out)
{
	/* `pack` stores the names of its runs when it is given several. */
	static const char *several[] = { "", "" };
	struct kept_runs *kept = mem_zeroed(1, sizeof(*kept));
	const struct naming *naming = &kept->request.settings.naming;
	struct error none;

	kept->request = (struct request){
		.command = "pack",
		.recordings = { .items = several, .count = COUNT_OF(several) },
		.settings = { .symbols = symbols,
			      .naming = request->settings.naming,
			      .workers = request->settings.workers },
	};
	kept->pack = pack_create(&kept->request, &none);
	kept->context = request_context(&kept->request);
	context_init(&kept->context, &naming, 1);
	report_connect(kept->pack, &kept->request, &kept->context, (struct view){ .out = out });
	return kept;
}

void kept_runs_destroy(struct kept_runs *kept)
{
	if (!kept)
		return;
	report_destroy(kept->pack);
	context_deinit(&kept->context);
	free(kept);
}

bool kept_runs_add(struct kept_runs *kept, const char *path, const char *title, struct error *err)
{
	struct query *query = &kept->pack->query;
	struct profile *profile = profile_open(&kept->context, path, err);

	if (!profile)
		return false;
	profile->path = title;

	bool ok = query_run(profile, &query, 1, err);
	profile_close(profile);
	return ok;
}

bool kept_runs_finish(struct kept_runs *kept, struct error *err)
{
	return report_conclude(kept->pack, err);
}
