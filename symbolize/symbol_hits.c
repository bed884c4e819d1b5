#include "symbolize/symbol_hits.h"

#include "base/interner.h"
#include "base/numbers.h"
#include "symbolize/image.h"

enum { PATH_USED = 1, PATH_NAMELESS = 2, PATH_USED_NAMELESS = 4 };

/* What the frames say of each recorded path. */
struct path_uses {
	struct interner paths;
	ARRAY(uint8_t) flags;
};

struct used_frames *used_frames_create(struct frame_table *frames)
{
	uint32_t unmapped = frame_table_add(frames, (struct frame_key){ 0 });
	uint32_t count = frame_table_count(frames);
	struct used_frames *use = mem_zeroed(1, sizeof(*use) + count * sizeof(*use->is_used));

	use->unmapped_frame = unmapped;
	use->frame_count = count;
	return use;
}

void symbol_hits_forget(struct symbolizer *symbolizer)
{
	array_for_each (image, &symbolizer->images)
		if (*image)
			(*image)->was_hit = (*image)->lacked_name = false;
	symbolizer->resolved_samples = symbolizer->unmapped_samples = 0;
}

void symbol_hits_save(struct symbol_hits *hits, struct symbolizer *symbolizer)
{
	array_for_each (image, &symbolizer->images)
		if (*image && (*image)->was_hit)
			array_push(&hits->images,
				   (struct image_hit){ .image = *image,
						       .lacked_name = (*image)->lacked_name });
	hits->samples = symbolizer->resolved_samples;
	hits->unmapped_samples = symbolizer->unmapped_samples;
}

static void find_path_uses(struct path_uses *uses, const struct frame_table *frames,
			   const struct used_frames *use)
{
	for (uint32_t id = 0; id < use->frame_count; id++) {
		const struct frame_key *key = &frame_table_get(frames, id)->key;

		if (!key->binary)
			continue;

		uint32_t path = interner_add_string(&uses->paths, frame_recorded_path(key));
		array_extend(&uses->flags, (size_t)path + 1);
		if (!key->raw)
			uses->flags.items[path] |= PATH_NAMELESS;
		if (use->is_used[id])
			uses->flags.items[path] |= PATH_USED | (key->raw ? 0 : PATH_USED_NAMELESS);
	}
}

/* What no frame accounts for, such as a hit in frames that were removed, stays as it was. */
static void restore_image(const struct image_hit *hit, const struct path_uses *uses)
{
	uint32_t path = interner_find_string(&uses->paths, hit->image->shown_path);
	uint8_t flags = path < uses->flags.count ? uses->flags.items[path] : PATH_USED;

	hit->image->was_hit = flags & PATH_USED;
	hit->image->lacked_name = hit->lacked_name && flags & PATH_USED &&
				  (flags & PATH_USED_NAMELESS || !(flags & PATH_NAMELESS));
}

void symbol_hits_restore(const struct symbol_hits *hits, struct symbolizer *symbolizer,
			 const struct used_frames *use)
{
	struct path_uses uses = { 0 };

	if (use)
		find_path_uses(&uses, symbolizer->frames, use);
	array_for_each (hit, &hits->images)
		restore_image(hit, &uses);
	symbolizer->resolved_samples = use ? use->samples : hits->samples;
	symbolizer->unmapped_samples =
		MIN(use ? use->unmapped_samples : UINT64_MAX, hits->unmapped_samples);
	interner_deinit(&uses.paths);
	array_free(&uses.flags);
}

void symbol_hits_deinit(struct symbol_hits *hits)
{
	array_free(&hits->images);
}
