#include "reports/cache.h"

#include <unistd.h>

#include "base/str.h"
#include "cli/command.h"
#include "cli/commands.h"
#include "cli/commands/cache.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/run_report.h"

static struct report *create(struct invocation *invocation, struct error *err)
{
	struct settings *settings = &invocation->settings;
	const char *folder = settings->output_path;

	if (!folder) {
		error_format(err, ERROR_USAGE,
			     "cache needs a folder: perfsift cache RECORDING -o DIR");
		return NULL;
	}
	array_for_each (recording, &invocation->recordings) {
		if (!str_equal(*recording, "-") && access(*recording, R_OK) != 0) {
			error_format_errno(err, "%s: cannot open", *recording);
			return NULL;
		}
	}
	settings->output_path = NULL;
	settings->naming.keeps_inlined = true;
	return output_make_folder(folder, err) ? cache_create(folder, err) : NULL;
}

/* Not a report like others, since its -o is a folder: a batch cannot hold it. */
static enum exit_code run(struct invocation *invocation)
{
	return run_report(invocation, create);
}

const struct command cache_command = {
	.name = "cache",
	.usage = "[RECORDING...] -o DIR [options]",
	.summary = "Gather the binaries that were hit, to report on another machine.",
	.details =
		"Copies them with their debug files, kallsyms, the vDSO, JIT maps and dex files "
		"into\n"
		"the NDK's binary_cache layout. What the folder holds already is kept. Reports "
		"find a\n"
		"folder named binary_cache beside the recording, and any other through --symfs.\n"
		"\n"
		"The exit status is 1 if a file was found but had to be left out.",
	.examples = "perfsift cache perf.data -o binary_cache\n"
		    "perfsift cache before.data after.data --symdir build -o symbols",
	.options =
		(const struct option[]){
			{ "output", "DIR", "the folder to fill or add to", 'o' },
			{ "format", "FORMAT",
			  "of the list of files: text (default), json, csv or md" },
			{ 0 },
		},
	.groups = { &input_options, &symbol_options },
	.run = run,
};

static bool fill(struct invocation *invocation, uint64_t *samples, struct error *err)
{
	struct report *report = create(invocation, err);
	if (!report)
		return false;

	struct frame_table *frames = frame_table_create(&invocation->settings.naming);
	struct query *query = &report->query;

	report_connect(report, invocation, frames, stdout);
	bool ok = report_read(report, invocation, err) && report_conclude(report, err);
	if (ok && !invocation->settings.is_quiet)
		console_warn(&query->result.warnings);
	*samples = query->result.sample_records;
	report_destroy(report);
	frame_table_destroy(frames);
	return ok;
}

bool cache_fill(const char *recording, const char *folder, bool is_quiet, uint64_t *samples,
		struct error *err)
{
	const char *words[] = { "--input", recording, "--output", folder };
	struct invocation invocation;
	bool ok = invocation_init(&invocation, &cache_command, words, COUNT_OF(words), err);

	invocation.settings.is_quiet = is_quiet;
	ok = ok && fill(&invocation, samples, err);
	invocation_deinit(&invocation);
	return ok;
}
