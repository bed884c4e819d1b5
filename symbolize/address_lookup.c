#include "symbolize/address_lookup.h"

void address_lookup_init(struct address_lookup *lookup, struct symbolizer *symbolizer,
			 struct processes *processes, bool records_hits)
{
	lookup->symbolizer = lookup->regions.symbolizer = symbolizer;
	lookup->unmapped_frames[false] =
		frame_table_add(symbolizer->frames, (struct frame_key){ 0 });
	lookup->unmapped_frames[true] =
		frame_table_add(symbolizer->frames, (struct frame_key){ .flags = FRAME_KERNEL });
	frame_cache_init(&lookup->frame_cache, symbolizer, records_hits);
	generated_code_init(&lookup->generated, &lookup->frame_cache, processes);
}

void address_lookup_deinit(struct address_lookup *lookup)
{
	generated_code_deinit(&lookup->generated);
	frame_cache_deinit(&lookup->frame_cache);
}

static uint32_t resolve_unmapped(struct address_lookup *lookup, const struct missed_address *miss,
				 const struct region *gap)
{
	const struct task *task = miss->task;
	struct region other = *gap;

	if (miss->in_kernel && !task->kernel_space &&
	    !lookup->symbolizer->header->facts.by_simpleperf) {
		other.image = symbolizer_kernel_image(lookup->symbolizer);
		other.image_tag = other.image->binary->index + 1;
	} else if (!miss->in_kernel && miss->may_be_in_execve) {
		other = *regions_find(&lookup->regions, task->space_before_exec, miss->address);
	}
	return other.image ? frame_cache_resolve(&lookup->frame_cache, &other, miss->address) :
			     lookup->unmapped_frames[miss->in_kernel];
}

/* A process's own perf map names anonymous memory for good, as a symbol table would. */
static bool has_fixed_names(struct address_lookup *lookup, const struct task *task,
			    const struct region *region)
{
	return region->image && region->image->binary->kind == BINARY_ANONYMOUS && !task->jitdump &&
	       perf_maps_has_own(&lookup->generated.maps, region->image->binary->pid);
}

static bool is_nameless(struct address_lookup *lookup, uint32_t resolution)
{
	return !(resolution & RESOLUTION_IS_LIST) &&
	       frame_roles_of(lookup->roles, resolution) & ROLE_NAMELESS;
}

uint32_t address_lookup_resolve(struct address_lookup *lookup, const struct missed_address *miss)
{
	const uint64_t address = miss->address;
	const struct task *task = miss->task;
	const struct region *region = regions_find(
		&lookup->regions, miss->in_kernel ? task->kernel_space : task->user_space, address);
	uint32_t space_id = miss->space_id;
	bool runtime_may_name =
		space_id & SPACE_HAS_GENERATED_CODE && !has_fixed_names(lookup, task, region);
	/* Inlined calls and lines change every few bytes, and a runtime's names over time. */
	bool is_indexed =
		region->image &&
		!(lookup->symbolizer->needs_debug_info && image_debug_info(region->image)) &&
		(!runtime_may_name || region->image->binary->kind == BINARY_FILE);
	const struct code_window *window =
		is_indexed ? code_index_open(&lookup->index, space_id, region, address) : NULL;
	uint32_t frame;

	if (window && code_window_find(window, address, &frame))
		return frame;
	/* Another process may have cached as nameless what this one's runtime names. */
	if (window && frame_cache_find(&lookup->frame_cache, region, address, &frame) &&
	    !(runtime_may_name && is_nameless(lookup, frame)))
		return frame;
	if (runtime_may_name) {
		frame = generated_code_frame(&lookup->generated, miss->sample, task, region,
					     address);
		if (frame != FRAME_NONE)
			return frame;
	}
	if (!region->image)
		return resolve_unmapped(lookup, miss, region);
	if (!window)
		return frame_cache_resolve(&lookup->frame_cache, region, address);
	if (runtime_may_name && frame_cache_find(&lookup->frame_cache, region, address, &frame))
		return frame;

	struct location location = locate(region->image, region->mapping, address);
	frame = frame_cache_frame_of(&lookup->frame_cache, &location);
	if (frame_cache_expands(&lookup->frame_cache, location.image, frame))
		return frame_cache_resolve(&lookup->frame_cache, region, address);
	if (!runtime_may_name || location.symbol)
		code_window_fill(window, address,
				 extent_of(&location, region->image, region->mapping, address),
				 frame);
	if (!code_window_find(window, address, &(uint32_t){ 0 }))
		frame_cache_insert(&lookup->frame_cache, region, address, frame);
	return frame;
}
