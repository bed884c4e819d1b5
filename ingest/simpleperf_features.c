#include "ingest/simpleperf_features.h"

#include "base/protobuf.h"
#include "base/str.h"
#include "ingest/event_names.h"

static enum embedded_kind to_kind(uint64_t number)
{
	return number < EMBEDDED_UNKNOWN ? (enum embedded_kind)number : EMBEDDED_UNKNOWN;
}

static void decode_file(struct header *header, struct cursor *c, struct embedded_file *file)
{
	file->path = catalog_string(&header->catalog, cursor_string(c));
	file->kind = to_kind(cursor_u32(c));
	file->min_vaddr = cursor_u64(c);
	for (uint32_t count = cursor_u32(c); count && !c->failed; count--) {
		struct embedded_symbol symbol = { .vaddr = cursor_u64(c) };
		symbol.size = cursor_u32(c);
		symbol.name = catalog_string(&header->catalog, cursor_string(c));
		array_push(&file->symbols, symbol);
	}
	if (file->kind == EMBEDDED_DEX)
		for (uint32_t count = cursor_u32(c); count && !c->failed; count--)
			array_push(&file->dex_offsets, cursor_u64(c));
	/* Old versions end here. */
	if ((file->kind == EMBEDDED_ELF || file->kind == EMBEDDED_MODULE) && cursor_left(c))
		file->offset_of_min_vaddr = cursor_u64(c);
}

static bool decode_symbol2(struct header *header, struct cursor c, struct embedded_file *file)
{
	enum { VADDR = 1, SIZE, NAME };
	struct embedded_symbol symbol = { .name = "" };

	for (struct protobuf_field field; protobuf_next(&c, &field);) {
		if (field.number == VADDR)
			symbol.vaddr = field.value;
		else if (field.number == SIZE)
			symbol.size = (uint32_t)field.value;
		else if (field.number == NAME)
			symbol.name =
				catalog_text(&header->catalog, field.bytes.data, field.bytes.size);
	}
	array_push(&file->symbols, symbol);
	return !c.failed;
}

/* A repeated number may be packed or not. */
static bool decode_dex_offsets2(struct cursor c, struct embedded_file *file)
{
	for (struct protobuf_field field; protobuf_next(&c, &field);) {
		if (field.number == 1 && !field.bytes.size)
			array_push(&file->dex_offsets, field.value);
		while (field.number == 1 && cursor_left(&field.bytes))
			array_push(&file->dex_offsets, cursor_varint(&field.bytes));
	}
	return !c.failed;
}

static bool decode_offset2(struct cursor c, struct embedded_file *file)
{
	file->offset_of_min_vaddr = 0;
	for (struct protobuf_field field; protobuf_next(&c, &field);)
		if (field.number == 1)
			file->offset_of_min_vaddr = field.value;
	return !c.failed;
}

static void decode_file2(struct header *header, struct cursor *c, struct embedded_file *file)
{
	enum { PATH = 1, KIND, MIN_VADDR, SYMBOL, DEX, ELF, MODULE };

	for (struct protobuf_field field; protobuf_next(c, &field);) {
		switch (field.number) {
		case PATH:
			file->path =
				catalog_text(&header->catalog, field.bytes.data, field.bytes.size);
			break;
		case KIND:
			file->kind = to_kind(field.value);
			break;
		case MIN_VADDR:
			file->min_vaddr = field.value;
			break;
		case SYMBOL:
			c->failed = !decode_symbol2(header, field.bytes, file);
			break;
		case DEX:
			c->failed = !decode_dex_offsets2(field.bytes, file);
			break;
		case ELF:
		case MODULE:
			c->failed = !decode_offset2(field.bytes, file);
			break;
		default:
			break;
		}
	}
}

static bool read_entries(struct header *header, struct cursor c,
			 void (*decode)(struct header *, struct cursor *, struct embedded_file *))
{
	while (cursor_left(&c)) {
		struct embedded_file file = { .path = "",
					      .offset_of_min_vaddr = EMBEDDED_NO_OFFSET };
		struct cursor entry = cursor_take(&c, cursor_u32(&c));

		decode(header, &entry, &file);
		/* Half an entry could put names at wrong addresses. */
		if (entry.failed) {
			array_free(&file.symbols);
			array_free(&file.dex_offsets);
			return false;
		}
		catalog_note_embedded(&header->catalog, &file);
	}
	return true;
}

bool simpleperf_read_files(struct header *header, struct cursor c)
{
	return read_entries(header, c, decode_file);
}

bool simpleperf_read_files2(struct header *header, struct cursor c)
{
	return read_entries(header, c, decode_file2);
}

static uint64_t record_statistic(const char *statistics, const char *key)
{
	const char *found = strstr(statistics, key);
	return found ? strtoull(found + strlen(key), NULL, 10) : 0;
}

/* Each line is "name,type,config". */
static void note_event_names(struct events *events, const char *lines)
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
			event->name = arena_printf(
				&events->names, "%.256s%s", copy + at - 1,
				event_mode_suffix(event->excludes_user, event->excludes_kernel));
	}
	for (size_t i = 0; i < COUNT_OF(name_by_config); i++)
		map_deinit(&name_by_config[i]);
}

static void note_meta_info(struct header *header, const char *key, const char *value)
{
	struct recording_facts *facts = &header->facts;

	if (str_equal(key, "event_type_info"))
		note_event_names(&header->events, value);
	else if (str_equal(key, "trace_offcpu"))
		facts->traces_off_cpu = str_equal(value, "true");
	else if (str_equal(key, "clockid"))
		facts->clock = catalog_string(&header->catalog, value);
	else if (str_equal(key, "app_package_name"))
		facts->app_package = catalog_string(&header->catalog, value);
	else if (str_equal(key, "product_props") && value[strspn(value, ":")])
		facts->device = catalog_string(&header->catalog, value);
	else if (str_equal(key, "simpleperf_version"))
		facts->recorder_version = catalog_string(&header->catalog, value);
	else if (str_equal(key, "arm64_pac_mask"))
		facts->pac_mask = strtoull(value, NULL, 0);
	else if (str_equal(key, "record_stat"))
		facts->samples_lost_in_recorder =
			record_statistic(value, "userspace_lost_samples=");
}

bool simpleperf_read_meta_info(struct header *header, struct cursor c)
{
	while (cursor_left(&c)) {
		const char *key = cursor_string(&c);
		const char *value = cursor_string(&c);

		array_push(&header->meta_info, catalog_string(&header->catalog, key));
		array_push(&header->meta_info, catalog_string(&header->catalog, value));
		/* Off Android, simpleperf leaves some values empty. */
		if (*value)
			note_meta_info(header, key, value);
	}
	return !c.failed;
}
