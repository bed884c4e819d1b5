#include "ingest/event_names.h"

#include <inttypes.h>
#include <linux/perf_event.h>

static const char *const hardware_names[] = {
	"cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branch-instructions",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend",
	"stalled-cycles-backend",
	"ref-cycles",
};

static const char *const software_names[] = {
	"cpu-clock",	    "task-clock",   "page-faults",  "context-switches",
	"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
	"emulation-faults", "dummy",	    "bpf-output",   "cgroup-switches",
};

const char *event_mode_suffix(bool excludes_user, bool excludes_kernel)
{
	if (excludes_kernel == excludes_user)
		return "";
	return excludes_kernel ? ":u" : ":k";
}

const char *event_builtin_name(uint32_t type, uint64_t config, const char *suffix,
			       struct arena *arena)
{
	uint32_t generic = (uint32_t)config;

	if (type == PERF_TYPE_HARDWARE && generic < COUNT_OF(hardware_names))
		return arena_printf(arena, "%s%s", hardware_names[generic], suffix);
	if (type == PERF_TYPE_SOFTWARE && generic < COUNT_OF(software_names))
		return arena_printf(arena, "%s%s", software_names[generic], suffix);
	if (type == PERF_TYPE_TRACEPOINT)
		return arena_printf(arena, "tracepoint-%" PRIu64, config);
	return arena_printf(arena, "type-%" PRIu32 "-config-0x%" PRIx64 "%s", type, config, suffix);
}
