#include "reports/export/export.h"
#include "cli/command.h"

static const char *extension(const struct args *args)
{
	static const char *const extensions[] = { [EXPORT_PPROF] = ".pb.gz",
						  [EXPORT_SPEEDSCOPE] = ".speedscope.json",
						  [EXPORT_FIREFOX] = ".json" };
	enum export_format format;
	struct error ignored;

	return export_read_format(args, &format, &ignored) ? extensions[format] : "";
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
			KEEP_ARGUMENTS_OPTION,
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.extension = extension,
	.create = export_create,
};
