/* simpleperf's own records and features. */
#include <inttypes.h>
#include <string.h>

#include "tests/support/builder/builder.h"

enum { RECORD_KERNEL_SYMBOL = 32769, RECORD_EVENT_ID = 32774 };
enum { FEATURE_FILE = 128, FEATURE_META_INFO = 129, FEATURE_FILE2 = 132 };

void declare_meta(struct builder *b, struct line *line)
{
	put_text(&b->meta_info, line_word(line), 1);
	put_text(&b->meta_info, line_word(line), 1);
}

void write_kallsyms(struct builder *b, struct line *line)
{
	AUTO_BYTES struct bytes text = { 0 };
	AUTO_BYTES struct bytes body = builder_bytes(b);
	uint64_t padding = line_number(line, "pad", 0);

	for (uint64_t i = 0; i < padding; i++)
		buffer_printf(&text.buffer, "ffffffff8%07" PRIx64 " t other_%" PRIu64 "\n", 16 * i,
			      i);
	array_for_each (binary, &b->binaries) {
		if (is_kernel_binary(binary))
			append_kallsyms(&text.buffer, binary);
	}
	put_u32(&body, text.buffer.size);
	put_padding(&text, 8);
	put_bytes(&body, &text);
	builder_emit(b, RECORD_KERNEL_SYMBOL, 0, &body);
}

void write_event_id(struct builder *b, struct line *line)
{
	AUTO_BYTES struct bytes body = builder_bytes(b);

	put_u64(&body, 1);
	put_u64(&body, find_event(b, line, line_word(line)));
	put_u64(&body, parse_number(line, line_word(line)));
	builder_emit(b, RECORD_EVENT_ID, 0, &body);
}

static enum binary_kind dso_type(const struct binary *binary)
{
	return binary->kind == KIND_JIT ? KIND_ELF : binary->kind;
}

/* Where the binary's code starts, in the addresses of its symbols. */
static uint64_t min_vaddr(const struct binary *binary)
{
	if (binary->kind == KIND_ELF || binary->kind == KIND_MODULE)
		return binary->vaddr;
	return binary->kind == KIND_DEX ? binary->offset : binary->base;
}

static void put_file_entry(struct bytes *entry, const struct binary *binary)
{
	put_text(entry, binary->path, 1);
	put_u32(entry, dso_type(binary));
	put_u64(entry, min_vaddr(binary));
	put_u32(entry, binary->functions.count);
	for (size_t i = 0; i < binary->functions.count; i++) {
		put_u64(entry, min_vaddr(binary) + function_offset(i));
		put_u32(entry, FUNCTION_SIZE);
		put_text(entry, binary->functions.items[i], 1);
	}
	if (binary->kind == KIND_DEX)
		put_u32(entry, 1);
	if (binary->kind == KIND_MODULE)
		put_u64(entry, 0);
	else if (binary->kind == KIND_DEX || dso_type(binary) == KIND_ELF)
		put_u64(entry, binary->offset);
}

static void put_symbol_field(struct bytes *entry, uint64_t vaddr, const char *name)
{
	AUTO_BYTES struct bytes symbol = { 0 };

	put_number_field(&symbol, 1, vaddr);
	put_number_field(&symbol, 2, FUNCTION_SIZE);
	put_bytes_field(&symbol, 3, name, strlen(name));
	put_bytes_field(entry, 4, symbol.buffer.data, symbol.buffer.size);
}

static void put_file2_entry(struct bytes *entry, const struct binary *binary)
{
	static const unsigned detail_field[] = {
		[KIND_DEX] = 5, [KIND_ELF] = 6, [KIND_JIT] = 6, [KIND_MODULE] = 7
	};
	AUTO_BYTES struct bytes detail = { 0 };

	put_bytes_field(entry, 1, binary->path, strlen(binary->path));
	put_number_field(entry, 2, dso_type(binary));
	put_number_field(entry, 3, min_vaddr(binary));
	for (size_t i = 0; i < binary->functions.count; i++)
		put_symbol_field(entry, min_vaddr(binary) + function_offset(i),
				 binary->functions.items[i]);
	put_number_field(&detail, 1, binary->kind == KIND_MODULE ? 0 : binary->offset);
	if (detail_field[binary->kind])
		put_bytes_field(entry, detail_field[binary->kind], detail.buffer.data,
				detail.buffer.size);
}

static void add_files(struct builder *b)
{
	AUTO_BYTES struct bytes files = builder_bytes(b);
	bool old = b->settings.old_file_feature;

	array_for_each (binary, &b->binaries) {
		if (binary->missing)
			continue;
		AUTO_BYTES struct bytes entry = builder_bytes(b);
		(old ? put_file_entry : put_file2_entry)(&entry, binary);
		put_u32(&files, entry.buffer.size);
		put_bytes(&files, &entry);
	}
	add_feature(b, old ? FEATURE_FILE : FEATURE_FILE2, &files);
}

static void add_meta_info(struct builder *b)
{
	AUTO_BYTES struct bytes meta = { 0 };

	put_text(&meta, "simpleperf_version", 1);
	put_text(&meta, "1.mkrec", 1);
	put_text(&meta, "event_type_info", 1);
	array_for_each (event, &b->events)
		buffer_printf(&meta.buffer, "%s%s,%" PRIu64 ",%" PRIu64,
			      event == b->events.items ? "" : "\n", event->name, event->type,
			      event->config);
	put_zeros(&meta, 1);
	put_bytes(&meta, &b->meta_info);
	add_feature(b, FEATURE_META_INFO, &meta);
}

void add_simpleperf_features(struct builder *b)
{
	if (!b->features[FEATURE_FILE].buffer.size && !b->features[FEATURE_FILE2].buffer.size)
		add_files(b);
	if (!b->features[FEATURE_META_INFO].buffer.size)
		add_meta_info(b);
}
