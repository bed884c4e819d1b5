#include "lib/simpleperf/frame_maker.h"

#include <inttypes.h>

#include "base/str.h"
#include "lib/simpleperf/placement.h"
#include "lib/simpleperf/spelling.h"
#include "symbolize/android.h"
#include "symbolize/android_paths.h"

void frame_maker_deinit(struct frame_maker *maker)
{
	array_free(&maker->facts);
	map_deinit(&maker->text_by_symbol);
}

static const char *dso_name_of(const struct frame_maker *maker, const struct image *image)
{
	if (!image)
		return SIMPLEPERF_UNKNOWN;

	const char *path = image->binary->path;
	const char *jit_name = android_jit_cache_name(path);
	if (str_equal(path, "//anon"))
		return "[unknown]";
	/* Old recordings have a file for each method, and only merging gives those one name. */
	if (jit_name && str_equal(jit_name, ANDROID_OLD_JIT_CACHE_NAME) &&
	    !maker->settings->options.merges_java_methods)
		return path;
	return jit_name ? jit_name : path;
}

static uint32_t name_symbol(struct frame_maker *maker, const struct location *location)
{
	const struct source_settings *settings = maker->settings;
	uint64_t known = map_get(&maker->text_by_symbol, (uintptr_t)location->symbol);
	AUTO_BUFFER struct buffer name = { 0 };

	if (settings->proguard && location->image)
		android_restore_name(location, &name);
	if (!name.size && location->module)
		buffer_printf(&name, "%s [%s]", location->symbol, location->module);
	if (name.size)
		return id_tables_text(maker->tables, buffer_text(&name));
	if (known)
		return (uint32_t)known - 1;

	AUTO_FREE char *demangled =
		settings->options.demangles ? simpleperf_demangle(location->symbol) : NULL;
	uint32_t text = id_tables_text(maker->tables, demangled ? demangled : location->symbol);
	*map_at(&maker->text_by_symbol, (uintptr_t)location->symbol) = (uint64_t)text + 1;
	return text;
}

static void name_unknown(struct frame_maker *maker, const struct image *image,
			 struct simpleperf_frame *frame)
{
	if (!maker->settings->options.names_unknown_addresses) {
		frame->symbol_name = id_tables_text(maker->tables, SIMPLEPERF_UNKNOWN);
		frame->symbol_len = UINT64_MAX;
		return;
	}

	const char *path = image && android_jit_cache_name(image->binary->path) ?
				   image->binary->path :
				   dso_name_of(maker, image);
	AUTO_FREE char *name =
		mem_printf("%s[+%" PRIx64 "]", path_basename(path), frame->vaddr_in_file);
	frame->symbol_name = id_tables_text(maker->tables, name);
	frame->symbol_addr = frame->vaddr_in_file;
	frame->symbol_len = 1;
}

struct simpleperf_mapping simpleperf_mapping_of(const struct map_segment *segment)
{
	const struct mapping *mapping = segment->mapping;

	if (!mapping)
		return (struct simpleperf_mapping){ .end = UINT64_MAX };
	return (struct simpleperf_mapping){ .start = segment->start,
					    .end = segment->end,
					    .pgoff = mapping->file_offset + segment->start -
						     mapping->start };
}

/* android_edit_stack needs each function as a frame with its flags. */
static uint32_t refine_java(struct frame_maker *maker, struct placement *placement)
{
	struct location *location = &placement->location;

	if (location->symbol && !(location->frame_flags & FRAME_JAVA))
		android_refine(location);
	else if (location->symbol && location->frame_flags & FRAME_JIT &&
		 maker->settings->options.merges_java_methods)
		placement_merge_java_method(placement);
	return frame_table_add(maker->symbolizer->frames,
			       (struct frame_key){ .raw = location->symbol,
						   .binary = location->image ?
								     location->image->binary->path :
								     NULL,
						   .flags = location->frame_flags });
}

void frame_maker_add(struct frame_maker *maker, const struct map_segment *segment,
		     struct stack_entry entry)
{
	const struct source_settings *settings = maker->settings;
	struct placement placement = placement_of(maker->symbolizer, segment, entry.address);
	struct location *location = &placement.location;
	struct frame_facts facts = { .entry = entry };

	if (maker->symbolizer->has_java)
		facts.java_frame = refine_java(maker, &placement);

	const char *dso_name = dso_name_of(maker, location->image);
	if (entry.resolved != FRAME_NONE) {
		const struct frame_key *key =
			&frame_table_get(maker->symbolizer->frames, entry.resolved)->key;

		/* The resolver knows more sources of names, such as jitdump files. */
		if (key->raw && !(location->symbol && str_equal(key->raw, location->symbol)))
			placement = (struct placement){ .vaddr_in_file = placement.vaddr_in_file,
							.symbol_addr = placement.vaddr_in_file,
							.symbol_len = 1,
							.location.symbol = key->raw };
		location->module = NULL;
		if (key->raw && key->binary)
			dso_name = frame_recorded_path(key);
	} else if (location->image) {
		location->image->was_hit = true;
		location->image->lacked_name |= !location->symbol;
	}

	struct simpleperf_frame frame = { .ip = entry.address,
					  .dso_name = id_tables_text(maker->tables, dso_name),
					  .vaddr_in_file = placement.vaddr_in_file,
					  .symbol_addr = placement.symbol_addr,
					  .symbol_len = placement.symbol_len,
					  .mapping = id_tables_mapping(
						  maker->tables, simpleperf_mapping_of(segment)) };
	if (location->symbol)
		frame.symbol_name = name_symbol(maker, location);
	else
		name_unknown(maker, location->image, &frame);
	facts.is_removed = settings->proguard && settings->options.removes_synthesized &&
			   location->symbol && location->image && android_is_synthesized(location);
	array_push(&maker->facts, facts);
	id_tables_add_frame(maker->tables, frame);
}
