#include "ingest/features.h"

#include "base/str.h"
#include "ingest/simpleperf_features.h"
#include "ingest/tracepoints.h"

static const char *take_string(struct header *header, struct cursor *c)
{
	struct cursor padded = cursor_take(c, cursor_u32(c));
	const char *text = catalog_text(&header->catalog, padded.data, padded.size);
	return *text ? text : NULL;
}

bool features_read_build_id(struct header *header, struct cursor *entries)
{
	enum { ID_FIELD_SIZE = 24 };

	cursor_u32(entries);
	uint16_t misc = cursor_u16(entries);
	uint16_t size = cursor_u16(entries);
	struct cursor entry = cursor_take(entries, (uint64_t)size - RECORD_HEADER_SIZE);
	cursor_u32(&entry);
	const uint8_t *id = cursor_bytes(&entry, ID_FIELD_SIZE);
	if (!id)
		return false;

	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
		return true;

	const char *path =
		catalog_text(&header->catalog, entry.data + entry.pos, cursor_left(&entry));
	/* perf lists the kernel under the path of its vmlinux when it found one. */
	if (mode == PERF_RECORD_MISC_KERNEL && str_starts_with(path_basename(path), "vmlinux"))
		path = KERNEL_PATH;
	catalog_note_build_id(&header->catalog, path,
			      build_id_from_bytes(id, misc & MISC_BUILD_ID_HAS_SIZE ?
							      id[BUILD_ID_MAX] :
							      BUILD_ID_MAX));
	return true;
}

static bool read_build_ids(struct header *header, struct cursor c)
{
	while (cursor_left(&c))
		if (!features_read_build_id(header, &c))
			return false;
	return true;
}

static bool read_hostname(struct header *header, struct cursor c)
{
	header->facts.hostname = take_string(header, &c);
	return !c.failed;
}

static bool read_kernel_release(struct header *header, struct cursor c)
{
	header->facts.kernel_release = take_string(header, &c);
	return !c.failed;
}

static bool read_version(struct header *header, struct cursor c)
{
	header->facts.recorder_version = take_string(header, &c);
	return !c.failed;
}

static bool read_cpu_model(struct header *header, struct cursor c)
{
	header->facts.cpu_model = take_string(header, &c);
	return !c.failed;
}

static bool read_cpu_count(struct header *header, struct cursor c)
{
	cursor_u32(&c);
	header->facts.cpu_count = cursor_u32(&c);
	return !c.failed;
}

static enum arch arch_of_machine(const char *machine)
{
	if (str_equal(machine, "x86_64"))
		return ARCH_X86_64;
	if (str_equal(machine, "x86") || (machine[0] == 'i' && str_ends_with(machine, "86")))
		return ARCH_I386;
	/* "armv8l" is what a 64-bit kernel tells a 32-bit process. */
	if (str_starts_with(machine, "aarch64") || str_equal(machine, "arm64") ||
	    str_starts_with(machine, "armv8") || str_starts_with(machine, "armv9"))
		return ARCH_ARM64;
	return str_starts_with(machine, "arm") ? ARCH_ARM : ARCH_UNKNOWN;
}

static bool read_arch(struct header *header, struct cursor c)
{
	header->facts.machine = take_string(header, &c);
	if (header->facts.machine)
		header->facts.arch = arch_of_machine(header->facts.machine);
	return !c.failed;
}

static bool read_command_line(struct header *header, struct cursor c)
{
	AUTO_BUFFER struct buffer line = { 0 };
	uint32_t count = cursor_u32(&c);

	for (uint32_t i = 0; i < count && !c.failed; i++) {
		const char *word = take_string(header, &c);
		/* Nothing else identifies simpleperf's oldest files. */
		if (i == 0 && word && strstr(path_basename(word), "simpleperf"))
			header->facts.by_simpleperf = true;
		buffer_printf(&line, "%s%s", i ? " " : "", word ? word : "");
		array_push(&header->command_words, word ? word : "");
	}
	if (line.size)
		header->facts.command_line = catalog_text(&header->catalog, line.data, line.size);
	return !c.failed;
}

static bool read_event_descriptions(struct header *header, struct cursor feature)
{
	struct events *events = &header->events;
	uint32_t count = cursor_u32(&feature);
	uint32_t attr_size = cursor_u32(&feature);

	for (uint32_t i = 0; i < count && !feature.failed; i++) {
		cursor_skip(&feature, attr_size);
		uint32_t id_count = cursor_u32(&feature);
		struct cursor name = cursor_take(&feature, cursor_u32(&feature));
		struct cursor ids = cursor_take(&feature, id_count * sizeof(uint64_t));
		uint64_t listed = id_count ? map_get(&events->by_id, cursor_u64(&ids)) : 0;

		if (!feature.failed)
			events_rename(events, listed ? listed - 1 : i, name);
	}
	return !feature.failed;
}

static bool read_initial_maps(struct header *header, struct cursor c)
{
	buffer_append(&header->initial_records, c.data, c.size);
	return true;
}

static bool read_sample_times(struct header *header, struct cursor c)
{
	header->facts.stated_times.from = cursor_u64(&c);
	header->facts.stated_times.to = cursor_u64(&c);
	/* Without them, the records give the times. */
	return true;
}

static bool read_tracing_data(struct header *header, struct cursor c)
{
	return tracepoints_read_formats(&header->events, c);
}

typedef bool feature_reader(struct header *header, struct cursor bytes);

static feature_reader *const readers[] = {
	[FEATURE_TRACING_DATA] = read_tracing_data,
	[FEATURE_BUILD_IDS] = read_build_ids,
	[FEATURE_HOSTNAME] = read_hostname,
	[FEATURE_KERNEL_RELEASE] = read_kernel_release,
	[FEATURE_VERSION] = read_version,
	[FEATURE_ARCH] = read_arch,
	[FEATURE_CPU_COUNT] = read_cpu_count,
	[FEATURE_CPU_MODEL] = read_cpu_model,
	[FEATURE_COMMAND_LINE] = read_command_line,
	[FEATURE_EVENT_DESCRIPTIONS] = read_event_descriptions,
	[FEATURE_SAMPLE_TIMES] = read_sample_times,
	[FEATURE_FILES] = simpleperf_read_files,
	[FEATURE_META_INFO] = simpleperf_read_meta_info,
	[FEATURE_FILES2] = simpleperf_read_files2,
	[FEATURE_INITIAL_MAPS] = read_initial_maps,
};

bool features_wants(uint64_t feature)
{
	return feature < COUNT_OF(readers) && readers[feature];
}

void features_read(struct header *header, uint64_t feature, struct cursor bytes)
{
	if (bytes.failed || (bytes.size && !readers[feature](header, bytes)))
		features_warn_of_damage(header);
}

void features_warn_of_damage(struct header *header)
{
	warn(&header->warnings, WARN_DAMAGED_FEATURES);
}
