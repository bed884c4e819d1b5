#include "lib/simpleperf/recording_facts.h"

#include "base/str.h"

static void list_texts(struct buffer *list, const string_list *texts)
{
	array_for_each (text, texts)
		text_list_add(list, *text);
}

static void list_events(const struct header *header, struct buffer *list)
{
	array_for_each (event, &header->events.list) {
		/* Old recordings do not name their events, and so have perf's names. */
		if (header->facts.by_simpleperf && event->type == PERF_TYPE_HARDWARE &&
		    str_starts_with(event->name, "cycles"))
			buffer_puts(list, "cpu-");
		text_list_add(list, event->name);
		text_list_add(list, event->format);
	}
}

static void list_build_id(struct buffer *list, const char *path, struct build_id id)
{
	if (!id.size)
		return;
	id.size = BUILD_ID_MAX;
	text_list_add(list, path);
	text_list_add(list, build_id_format(&id).hex);
}

static void list_build_ids(const struct catalog *catalog, struct buffer *list)
{
	for (uint32_t path = 0; path < catalog->notes.count; path++)
		list_build_id(list, interner_string(&catalog->texts, path),
			      catalog->notes.items[path].build_id);
	array_for_each (binary, &catalog->binaries)
		list_build_id(list, (*binary)->path, (*binary)->build_id);
}

void recording_describe(struct header *header, struct source_description *description)
{
	const struct recording_facts *facts = &header->facts;

	description->arch = facts->machine;
	description->clock = facts->clock;
	if (!facts->clock)
		description->clock = facts->uses_monotonic_clock ? "monotonic" : "perf";
	list_texts(&description->command, &header->command_words);
	list_texts(&description->meta_info, &header->meta_info);
	list_events(header, &description->events);
	list_build_ids(&header->catalog, &description->build_ids);
	description->numbers = (struct simpleperf_description){ .tsc_shift = facts->tsc_shift,
								.tsc_mult = facts->tsc_mult,
								.tsc_zero = facts->tsc_zero,
								.is_swapped = facts->swap };
}
