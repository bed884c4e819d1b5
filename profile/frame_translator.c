#include "profile/frame_translator.h"

void frame_translator_deinit(struct frame_translator *translator)
{
	array_free(&translator->translations);
	array_free(&translator->classes);
	array_free(&translator->frames);
	array_free(&translator->addresses);
}

uint32_t frame_translator_map(struct frame_translator *translator, uint32_t frame)
{
	if (translator->from == translator->to)
		return frame;
	if (frame >= translator->translations.count)
		array_extend(&translator->translations, frame + 1);

	uint32_t *plus_one = &translator->translations.items[frame];
	if (!*plus_one)
		*plus_one = frame_table_add(translator->to,
					    frame_table_get(translator->from, frame)->key) +
			    1;
	return *plus_one - 1;
}

static enum filter_class find_class(struct frame_translator *translator, uint32_t id)
{
	const struct frame_filter *filter = translator->filter;
	const struct frame *frame = frame_table_get(translator->from, id);
	enum filter_class class =
		frame->key.flags & FRAME_INLINED ? FILTER_DROPPED : FILTER_FUNCTION;

	if (filter)
		class = filter->class_of(filter, frame);
	array_extend(&translator->classes, id + 1);
	return translator->classes.items[id] = (uint8_t) class;
}

static inline enum filter_class class_of(struct frame_translator *translator, uint32_t id)
{
	if (id < translator->classes.count && translator->classes.items[id])
		return translator->classes.items[id];
	return find_class(translator, id);
}

/* It goes from the root, since a real function comes after the calls that were inlined into it. */
static void filter_stack(struct frame_translator *translator, struct sample *sample)
{
	uint32_t *frames = translator->frames.items;
	uint64_t *addresses = translator->addresses.items;
	size_t first = sample->depth;
	bool in_library = false;

	for (size_t i = sample->depth; i--;) {
		enum filter_class class = class_of(translator, sample->frames[i]);

		if (class < FILTER_DROPPED)
			in_library = class == FILTER_LIBRARY_FUNCTION;
		else if (class == FILTER_DROPPED ||
			 (class == FILTER_KEPT_IN_LIBRARY && !in_library))
			continue;
		frames[--first] = frame_translator_map(translator, sample->frames[i]);
		addresses[first] = sample->addresses ? sample->addresses[i] : 0;
	}
	/* Only a damaged file has inlined frames with no function around them. */
	if (first == sample->depth) {
		frames[--first] = frame_table_add(translator->to, (struct frame_key){ 0 });
		addresses[first] = 0;
	}
	sample->frames = frames + first;
	sample->depth -= first;
	if (sample->addresses)
		sample->addresses = addresses + first;
}

void frame_translator_map_stack(struct frame_translator *translator, struct sample *sample)
{
	bool filters = !sample->lacks_inlined && frame_table_has_inlined(translator->from) &&
		       !frame_table_naming(translator->to)->keeps_inlined;

	if (!filters && translator->from == translator->to)
		return;
	array_reserve(&translator->frames, sample->depth);
	array_reserve(&translator->addresses, sample->depth);
	if (filters) {
		filter_stack(translator, sample);
		return;
	}
	for (size_t i = 0; i < sample->depth; i++)
		translator->frames.items[i] = frame_translator_map(translator, sample->frames[i]);
	sample->frames = translator->frames.items;
}
