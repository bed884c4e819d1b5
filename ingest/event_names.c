#include "ingest/event_names.h"

#include <inttypes.h>

#include "base/str.h"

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

static const char *mode_suffix(const struct event *event)
{
	if (event->excludes_kernel == event->excludes_user)
		return "";
	return event->excludes_kernel ? ":u" : ":k";
}

const char *event_builtin_name(const struct event *event, struct arena *arena)
{
	uint32_t config = (uint32_t)event->config;

	if (event->type == PERF_TYPE_HARDWARE && config < COUNT_OF(hardware_names))
		return arena_printf(arena, "%s%s", hardware_names[config], mode_suffix(event));
	if (event->type == PERF_TYPE_SOFTWARE && config < COUNT_OF(software_names))
		return arena_printf(arena, "%s%s", software_names[config], mode_suffix(event));
	if (event->type == PERF_TYPE_TRACEPOINT)
		return arena_printf(arena, "tracepoint-%" PRIu64, event->config);
	return arena_printf(arena, "type-%" PRIu32 "-config-0x%" PRIx64 "%s", event->type,
			    event->config, mode_suffix(event));
}

static void rename_from(struct events *events, size_t index, struct cursor name)
{
	events_rename(events, index, (const char *)name.data, name.size);
}

bool event_names_from_descriptions(struct events *events, struct cursor feature)
{
	uint32_t count = cursor_u32(&feature);
	uint32_t attr_size = cursor_u32(&feature);

	for (uint32_t i = 0; i < count && !feature.failed; i++) {
		cursor_skip(&feature, attr_size);
		uint32_t id_count = cursor_u32(&feature);
		struct cursor name = cursor_take(&feature, cursor_u32(&feature));
		struct cursor ids = cursor_take(&feature, id_count * sizeof(uint64_t));
		uint64_t listed = id_count ? map_get(&events->by_id, cursor_u64(&ids)) : 0;

		if (!feature.failed)
			rename_from(events, listed ? listed - 1 : i, name);
	}
	return !feature.failed;
}

bool event_names_from_record(struct events *events, const struct record *type_or_update)
{
	enum { UPDATE_OF_NAME = 2 };
	struct cursor body = record_body(type_or_update);
	uint64_t first = cursor_u64(&body);

	if (type_or_update->type == RECORD_EVENT_UPDATE) {
		uint64_t listed = map_get(&events->by_id, cursor_u64(&body));
		if (first == UPDATE_OF_NAME && (listed || events->recorded_count == 1))
			rename_from(events, listed ? listed - 1 : 0,
				    cursor_take(&body, cursor_left(&body)));
		return !body.failed;
	}
	/* The old record has only a config, which events of different types can share. */
	array_for_each (event, &events->list) {
		if (event->config == first && !event->name) {
			rename_from(events, event->index, cursor_take(&body, cursor_left(&body)));
			break;
		}
	}
	return !body.failed;
}

void event_names_from_type_info(struct events *events, const char *lines)
{
	struct map name_by_config[PERF_TYPE_MAX + 1] = { 0 };
	AUTO_FREE char *copy = mem_strdup(lines);
	char *rest = copy;

	/* Types above the fixed ones are one PMU each, and rarely meet in a recording. */
	for (char *line; (line = strsep(&rest, "\n"));) {
		const char *name = strsep(&line, ",");
		const char *type = strsep(&line, ",");
		if (!line)
			continue;
		unsigned long kind = strtoul(type, NULL, 10);
		*map_at(&name_by_config[kind < PERF_TYPE_MAX ? kind : PERF_TYPE_MAX],
			strtoull(line, NULL, 10)) = (uint64_t)(name - copy) + 1;
	}
	array_for_each (event, &events->list) {
		uint32_t kind = event->type < PERF_TYPE_MAX ? event->type : PERF_TYPE_MAX;
		uint64_t at = map_get(&name_by_config[kind], event->config);
		if (at)
			event->name = arena_printf(&events->names, "%.256s%s", copy + at - 1,
						   mode_suffix(event));
	}
	for (size_t i = 0; i < COUNT_OF(name_by_config); i++)
		map_deinit(&name_by_config[i]);
}

static bool is_core_pmu(const char *name)
{
	static const char *const prefixes[] = { "cpu_core/", "cpu_atom/", "cpu_lowpower/",
						"armv8_",    "armv9_",	  "apple_" };

	return str_starts_with_any(name, prefixes, COUNT_OF(prefixes));
}

const char *event_name_across_cores(const char *name, struct arena *arena)
{
	const char *open = strchr(name, '/');
	const char *close = strrchr(name, '/');

	if (!is_core_pmu(name) || open == close)
		return name;
	return arena_printf(arena, "%.*s%s%s", (int)(close - open - 1), open + 1,
			    close[1] ? ":" : "", close + 1);
}
