#include "reports/export/export.h"

#include "cli/command.h"
#include "cli/file_output.h"

static bool read_format(const struct args *args, enum export_format *format, struct error *err)
{
	static const char *const formats[] = { "pprof", "speedscope", "firefox", NULL };
	struct args only_formats = { 0 };
	int choice = -1;

	array_for_each (given, &args->options)
		if (names_export_format(given))
			array_push(&only_formats.options, *given);

	bool ok = args_choice(&only_formats, "to", formats, &choice, err);
	args_deinit(&only_formats);
	if (ok && choice < 0)
		return error_set(err, ERROR_USAGE,
				 "export needs --to pprof, speedscope or firefox");
	*format = (enum export_format)choice;
	return ok;
}

static const char *extension(const struct args *args)
{
	static const char *const extensions[] = { [EXPORT_PPROF] = ".pb.gz",
						  [EXPORT_SPEEDSCOPE] = ".speedscope.json",
						  [EXPORT_FIREFOX] = ".json" };
	enum export_format format;
	struct error ignored;

	return read_format(args, &format, &ignored) ? extensions[format] : "";
}

static bool check_per(const struct settings *settings, enum export_format format, struct error *err)
{
	return format != EXPORT_FIREFOX || settings->per <= 0 ||
	       error_set(err, ERROR_USAGE, "--per: the Firefox format has no weights to divide");
}

static struct report *create(struct invocation *invocation, struct error *err)
{
	struct settings *settings = &invocation->settings;
	enum export_format format;

	if (!read_format(&invocation->args, &format, err) || !check_per(settings, format, err) ||
	    !check_file_output(invocation, err))
		return NULL;
	/* pprof has its own switches for these, and cannot look them up afterwards. */
	if (format == EXPORT_PPROF)
		settings->naming.keeps_inlined = settings->naming.keeps_lines = true;
	return export_create(format, EXPORT_BROWSER_BYTES);
}

const struct command export_command = {
	.name = "export",
	.usage = "--to FORMAT [RECORDING...] -o FILE [options]",
	.summary = "A profile for pprof, speedscope or the Firefox Profiler",
	.details =
		"The viewer needs no binaries: names are resolved here. pprof always gets inlined "
		"calls, files and lines. The other two get each thread's samples in order of time.",
	.examples = "perfsift export --to pprof -o cpu.pb.gz && go tool pprof -top cpu.pb.gz\n"
		    "perfsift export --to speedscope --thread Render -o render.json\n"
		    "perfsift export --to firefox --from 1s --to 2s | gzip > second.json.gz",
	.options =
		(const struct option[]){
			{ "to", "FORMAT",
			  "pprof, speedscope or firefox; a further --to TIME ends the window" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.extension = extension,
	.create = create,
};
