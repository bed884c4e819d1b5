#include "profile/frame_translator.h"

void frame_translator_deinit(struct frame_translator *translator)
{
	array_free(&translator->translations);
	array_free(&translator->frames);
	array_free(&translator->addresses);
}

uint32_t frame_translator_map(struct frame_translator *translator, uint32_t frame)
{
	if (translator->from == translator->to)
		return frame;
	if (frame >= translator->translations.count)
		array_extend(&translator->translations, frame + 1);

	uint32_t *known = &translator->translations.items[frame];
	if (!*known)
		*known = frame_table_add(translator->to,
					 frame_table_get(translator->from, frame)->key) +
			 2;
	return *known - 2;
}

void frame_translator_map_stack(struct frame_translator *translator, struct sample *sample)
{
	size_t depth = 0;

	if (translator->from == translator->to)
		return;
	array_reserve(&translator->frames, sample->depth);
	array_reserve(&translator->addresses, sample->depth);
	for (size_t i = 0; i < sample->depth; i++) {
		translator->frames.items[depth] =
			frame_translator_map(translator, sample->frames[i]);
		translator->addresses.items[depth] = sample->addresses ? sample->addresses[i] : 0;
		depth += translator->frames.items[depth] != FRAME_NONE;
	}
	/* Only a damaged file has inlined frames with no function around them. */
	if (!depth)
		translator->frames.items[depth++] =
			frame_table_add(translator->to, (struct frame_key){ 0 });
	sample->frames = translator->frames.items;
	sample->depth = depth;
	if (sample->addresses)
		sample->addresses = translator->addresses.items;
}
