#include "ingest/sideband.h"

#include "base/str.h"
#include "ingest/features.h"

enum { PROT_JIT_SYMFILE = 0x4000 };

static const char *take_text(struct header *header, struct cursor *c)
{
	return catalog_text(&header->catalog, c->data + c->pos, cursor_left(c));
}

static bool is_anonymous(const char *path)
{
	static const char *const prefixes[] = {
		"//anon", "/dev/zero", "/anon_hugepage", "[heap]",
		"[stack", "/SYSV",     "[anon:",	 "/memfd:"
	};

	return str_starts_with_any(path, prefixes, COUNT_OF(prefixes));
}

/* A program or library that was loaded from a memfd, where JITs keep their code too. */
static bool is_binary_in_memory(const struct recorded_binary *binary)
{
	return str_starts_with(binary->path, "/memfd:") &&
	       (binary->build_id.size || strstr(binary->path, ".so"));
}

static void note_kernel_map(struct header *header, const char *name, const struct mapping *mapping,
			    struct build_id id)
{
	struct recording_facts *facts = &header->facts;
	const char *symbol = name + strlen(KERNEL_PATH);

	if (header->is_frozen || facts->kernel_anchor_symbol)
		return;
	catalog_note_build_id(&header->catalog, KERNEL_PATH, id);
	/* perf names a symbol and gives its address as the offset; simpleperf starts at _stext. */
	facts->kernel_anchor_symbol = *symbol ? symbol : "_stext";
	facts->kernel_anchor_address = facts->by_simpleperf ? mapping->start : mapping->file_offset;
	facts->kernel_text_end = facts->by_simpleperf ? 0 : mapping->end;
}

static void classify_kernel_map(struct header *header, struct recorded_binary *binary,
				const struct mapping *mapping)
{
	bool is_kernel = str_starts_with(binary->path, KERNEL_PATH);

	binary->kind = BINARY_MODULE;
	if (is_kernel)
		note_kernel_map(header, binary->path, mapping, binary->build_id);
	/* simpleperf's "[bpf]" is a catch-all under the other kernel maps. */
	if (is_kernel || (header->facts.by_simpleperf && str_equal(binary->path, "[bpf]")))
		*binary = (struct recorded_binary){
			.kind = BINARY_KERNEL, .path = catalog_string(&header->catalog, KERNEL_PATH)
		};
}

static void decode_file_identity(const struct record *record, struct cursor *c,
				 struct recorded_binary *binary)
{
	struct cursor identity = cursor_take(c, 24);

	if (record->misc & MISC_MMAP_HAS_BUILD_ID) {
		uint8_t size = cursor_u8(&identity);
		cursor_skip(&identity, 3);
		const uint8_t *bytes = cursor_bytes(&identity, BUILD_ID_MAX);
		binary->build_id = build_id_from_bytes(bytes, bytes ? size : 0);
		return;
	}
	cursor_skip(&identity, 2 * sizeof(uint32_t));
	binary->inode = cursor_u64(&identity);
	binary->inode_generation = cursor_u64(&identity);
}

static void decode_map(struct header *header, const struct record *record, struct cursor *c,
		       struct process_change *change)
{
	struct recorded_binary binary = { .kind = BINARY_FILE };
	struct mapping *mapping = &change->mapping;

	mapping->start = cursor_u64(c);
	mapping->end = saturating_add(mapping->start, cursor_u64(c));
	mapping->file_offset = cursor_u64(c);
	/* simpleperf does not always know a map's protection. */
	mapping->is_data =
		record->misc & PERF_RECORD_MISC_MMAP_DATA && !header->facts.by_simpleperf;
	mapping->is_jit_symfile = false;
	if (record->type == PERF_RECORD_MMAP2) {
		decode_file_identity(record, c, &binary);
		mapping->is_jit_symfile =
			(cursor_u32(c) & PROT_JIT_SYMFILE) && header->facts.by_simpleperf;
		cursor_u32(c);
	}
	binary.path = take_text(header, c);
	binary.first_mapping = (struct first_mapping){ .pid = change->pid,
						       .start = mapping->start,
						       .end = mapping->end };

	if (record_cpu_mode(record) == PERF_RECORD_MISC_KERNEL) {
		change->pid = KERNEL_PID;
		classify_kernel_map(header, &binary, mapping);
	} else if (is_anonymous(binary.path) && !is_binary_in_memory(&binary)) {
		binary = (struct recorded_binary){ .kind = BINARY_ANONYMOUS,
						   .pid = change->pid,
						   .path = binary.path };
	} else if (str_equal(binary.path, "[vdso]")) {
		/* Old kernels put its address here. */
		mapping->file_offset = 0;
		binary.is_32_bit_vdso = mapping->start <= UINT32_MAX;
	}
	mapping->binary = catalog_binary(&header->catalog, binary);
}

/* False for code that is being removed: whatever takes its place will hide it. */
static bool decode_kernel_symbol(struct header *header, struct cursor *c,
				 struct process_change *change)
{
	enum { TYPE_BPF = 1, FLAG_UNREGISTER = 1 };
	uint64_t start = cursor_u64(c);
	uint32_t size = cursor_u32(c);
	uint16_t type = cursor_u16(c);
	uint16_t flags = cursor_u16(c);
	struct recorded_binary binary = {
		.kind = BINARY_KERNEL_SYMBOL,
		.path = catalog_string(&header->catalog, type == TYPE_BPF ? "[bpf]" : KERNEL_PATH),
		.symbol = take_text(header, c),
	};

	*change = (struct process_change){ .kind = CHANGE_MAP, .pid = KERNEL_PID };
	change->mapping = (struct mapping){ .start = start,
					    .end = saturating_add(start, size),
					    .binary = catalog_binary(&header->catalog, binary) };
	return !(flags & FLAG_UNREGISTER);
}

static void decode_fork_or_exit(const struct header *header, const struct record *record,
				struct cursor *c, struct process_change *change)
{
	bool is_marked = !header->facts.by_simpleperf && record->misc & MISC_FORK_IS_SYNTHESIZED;

	change->kind = record->type == PERF_RECORD_FORK ? CHANGE_FORK : CHANGE_EXIT;
	change->pid = (int32_t)cursor_u32(c);
	change->parent.pid = (int32_t)cursor_u32(c);
	change->tid = (int32_t)cursor_u32(c);
	change->parent.tid = (int32_t)cursor_u32(c);
	change->time = cursor_left(c) >= sizeof(uint64_t) ? cursor_u64(c) : 0;
	change->parent.gives_maps = !is_marked;
	/* simpleperf and older perfs do not mark the forks that they make up, but give no time. */
	change->parent.is_synthesized = is_marked || !change->time;
}

enum sideband_result sideband_decode_change(struct header *header, const struct record *record,
					    struct process_change *change)
{
	struct cursor c = record_body(record);
	bool applies = true;

	/* A guest's addresses mean nothing among the host's. */
	if (record_cpu_mode(record) == PERF_RECORD_MISC_GUEST_KERNEL ||
	    record_cpu_mode(record) == PERF_RECORD_MISC_GUEST_USER)
		return SIDEBAND_NOTHING;

	if (record->type == RECORD_KSYMBOL) {
		applies = decode_kernel_symbol(header, &c, change);
	} else if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT) {
		decode_fork_or_exit(header, record, &c, change);
	} else {
		change->pid = (int32_t)cursor_u32(&c);
		change->tid = (int32_t)cursor_u32(&c);
		if (record->type == PERF_RECORD_COMM) {
			change->kind = record->misc & PERF_RECORD_MISC_COMM_EXEC ? CHANGE_EXEC :
										   CHANGE_NAME;
			change->name = take_text(header, &c);
		} else {
			change->kind = CHANGE_MAP;
			decode_map(header, record, &c, change);
		}
	}
	if (c.failed)
		return SIDEBAND_MALFORMED;
	return applies ? SIDEBAND_CHANGE : SIDEBAND_NOTHING;
}

static bool note_attr(struct header *header, struct cursor *c, struct error *err)
{
	struct cursor peek = *c;

	cursor_u32(&peek);
	uint32_t size = cursor_u32(&peek);
	struct cursor attr = cursor_take(c, size ? size : PERF_ATTR_SIZE_VER0);
	return events_add(&header->events, attr, *c, err);
}

/* False when the record is damaged. */
static bool note_event_name(struct events *events, const struct record *type_or_update)
{
	enum { UPDATE_OF_NAME = 2 };
	struct cursor body = record_body(type_or_update);
	uint64_t first = cursor_u64(&body);

	if (type_or_update->type == RECORD_EVENT_UPDATE) {
		uint64_t listed = map_get(&events->by_id, cursor_u64(&body));
		if (first == UPDATE_OF_NAME && (listed || events->recorded_count == 1))
			events_rename(events, listed ? listed - 1 : 0,
				      cursor_take(&body, cursor_left(&body)));
		return !body.failed;
	}
	/* The old record has only a config, which events of different types can share. */
	array_for_each (event, &events->list) {
		if (event->config == first && !event->name) {
			events_rename(events, event->index, cursor_take(&body, cursor_left(&body)));
			break;
		}
	}
	return !body.failed;
}

static void note_kallsyms(struct header *header, struct cursor *c)
{
	struct cursor text = cursor_take(c, cursor_u32(c));

	if (!text.size)
		return;
	header->facts.kallsyms = catalog_text(&header->catalog, text.data, text.size);
	header->facts.kallsyms_size = strlen(header->facts.kallsyms);
}

/* Records that describe the recording come first. They are ignored once the header is frozen. */
static bool note_description(struct header *header, const struct record *record, struct cursor *c,
			     struct error *err)
{
	if (record->type == RECORD_ATTR && !header->events.is_prepared)
		return note_attr(header, c, err);
	if (record->type == RECORD_EVENT_TYPE || record->type == RECORD_EVENT_UPDATE) {
		c->failed = !note_event_name(&header->events, record);
	} else if (record->type == RECORD_FEATURE) {
		uint64_t feature = cursor_u64(c);
		/* An empty one only marks the end of the list. */
		if (cursor_left(c) && feature <= FEATURE_FIRST_OF_SIMPLEPERF - 1 &&
		    features_wants(feature))
			features_read(header, feature, cursor_take(c, cursor_left(c)));
	} else if (record->type == RECORD_TIME_CONV) {
		header->facts.tsc_shift = cursor_u64(c);
		header->facts.tsc_mult = cursor_u64(c);
		header->facts.tsc_zero = cursor_u64(c);
	} else if (record->type == RECORD_TRACING_DATA_OF_SIMPLEPERF ||
		   (record->type == RECORD_TRACING_DATA &&
		    record->size > TRACING_DATA_HEADER_LIMIT)) {
		features_read(header, FEATURE_TRACING_DATA, cursor_take(c, cursor_u32(c)));
	} else if (record->type == RECORD_KERNEL_SYMBOL) {
		note_kallsyms(header, c);
	}
	return true;
}

static void note_loss(struct header *header, const struct record *record, struct cursor *c)
{
	struct recording_counts *counts = &header->counts;

	if (record->type == PERF_RECORD_LOST) {
		cursor_u64(c);
		counts->lost_records = saturating_add(counts->lost_records, cursor_u64(c));
		if (header->events.is_prepared && header->events.list.count)
			array_push(&header->loss_times,
				   events_read_trailer(&header->events, record).time);
	} else if (!(record->misc & MISC_LOST_TO_BPF_FILTER)) {
		counts->lost_samples = saturating_add(counts->lost_samples, cursor_u64(c));
	}
}

bool sideband_note(struct header *header, const struct record *record, struct error *err)
{
	struct cursor c = record_body(record);

	if (record->type == PERF_RECORD_LOST || record->type == PERF_RECORD_LOST_SAMPLES) {
		note_loss(header, record, &c);
	} else if (record->type == PERF_RECORD_THROTTLE) {
		header->counts.throttles++;
	} else if (record->type == RECORD_BUILD_ID) {
		c = cursor_over(record->bytes, record->size, record->swap);
		c.failed = !features_read_build_id(header, &c);
	} else if (!record_type_is_known(record->type)) {
		header->counts.unknown_records++;
	} else if (!header->is_frozen && !note_description(header, record, &c, err)) {
		return false;
	}
	header->counts.malformed_records += c.failed;
	return true;
}
