#include "symbolize/generated_code.h"

#include "base/hash.h"
#include "symbolize/jit_clock.h"

enum { NAME_CACHE_BITS = 14 };

/* What does not change over time about an address of a process. */
struct cached_name {
	uint64_t address;
	uint32_t space_id;
	int32_t pid;
	uint32_t frame_in_map;
	bool is_filled;
	bool is_named_by_file;
	bool has_asked_maps;
};

void generated_code_init(struct generated_code *code, struct frame_cache *frame_cache,
			 struct processes *processes)
{
	*code = (struct generated_code){
		.frame_cache = frame_cache,
		.maps = { .symbolizer = frame_cache->symbolizer, .processes = processes },
	};
}

void generated_code_deinit(struct generated_code *code)
{
	array_for_each (table, &code->tables)
		unwind_table_destroy(*table);
	array_free(&code->tables);
	map_deinit(&code->table_by_data);
	perf_maps_deinit(&code->maps);
	free(code->names);
}

bool generated_code_exists(struct generated_code *code, int32_t pid, const struct task *task)
{
	return task->jitdump || perf_maps_has_candidates(&code->maps) ||
	       perf_maps_has_own(&code->maps, pid);
}

static struct image *dump_of(struct generated_code *code, const struct task *task)
{
	if (code->last_dump != task->jitdump) {
		code->last_dump = task->jitdump;
		code->last_dump_image = symbolizer_image(code->maps.symbolizer, task->jitdump);
	}
	return code->last_dump_image;
}

static struct jit_code find_in_dump(struct image *image, const struct raw_sample *sample,
				    const struct task *task, uint64_t address)
{
	const struct jitdump *dump = image_jitdump(image);
	struct jit_code found;

	if (!dump)
		return (struct jit_code){ 0 };

	struct time_range times = jit_clock_convert(image->symbolizer->header, jitdump_clock(dump),
						    task->jitdump_mapped_at, sample->time);
	if (jitdump_find_during(dump, address, times, &found))
		return found;
	image->lacked_clock = true;
	return (struct jit_code){ 0 };
}

struct jit_code generated_code_find(struct generated_code *code, const struct raw_sample *sample,
				    const struct task *task, uint64_t address, struct image **dump)
{
	*dump = dump_of(code, task);
	return find_in_dump(*dump, sample, task, address);
}

static bool is_anonymous(const struct region *region)
{
	return region->image && region->image->binary->kind == BINARY_ANONYMOUS;
}

static struct cached_name *cached_name_of(struct generated_code *code, int32_t pid,
					  const struct region *region, uint64_t address)
{
	if (!code->names)
		code->names = mem_zeroed(1 << NAME_CACHE_BITS, sizeof(*code->names));

	struct cached_name *cached =
		&code->names[hash_u64(address + region->space_id) >> (64 - NAME_CACHE_BITS)];
	if (!cached->is_filled || cached->address != address || cached->pid != pid ||
	    cached->space_id != region->space_id)
		*cached = (struct cached_name){
			.address = address,
			.space_id = region->space_id,
			.pid = pid,
			.is_filled = true,
			.is_named_by_file = region->image && !is_anonymous(region) &&
					    locate(region->image, region->mapping, address).symbol,
		};
	return cached;
}

static uint32_t frame_in_map(struct generated_code *code, const struct raw_sample *sample,
			     const struct task *task, const struct region *region, uint64_t address)
{
	/* A forked child runs the code that its parent generated. */
	int32_t pid = is_anonymous(region) ? region->image->binary->pid : sample->pid;
	struct location location =
		perf_maps_locate(&code->maps, sample, task->user_space, pid, address);

	if (!location.symbol)
		return FRAME_NONE;
	if (is_anonymous(region))
		region->image->naming_map = location.image;
	return frame_cache_frame_of(code->frame_cache, &location);
}

uint32_t generated_code_frame(struct generated_code *code, const struct raw_sample *sample,
			      const struct task *task, const struct region *region,
			      uint64_t address)
{
	struct cached_name *cached = cached_name_of(code, sample->pid, region, address);

	if (cached->is_named_by_file)
		return FRAME_NONE;
	if (task->jitdump) {
		struct location location = { .image = dump_of(code, task),
					     .frame_flags = FRAME_JIT };

		location.symbol = find_in_dump(location.image, sample, task, address).name;
		if (location.symbol)
			return frame_cache_frame_of(code->frame_cache, &location);
		if (is_anonymous(region))
			region->image->naming_dump = location.image;
	}
	if (!cached->has_asked_maps)
		cached->frame_in_map = frame_in_map(code, sample, task, region, address);
	cached->has_asked_maps = true;
	return cached->frame_in_map;
}

static struct unwind_table *table_of(struct generated_code *code, const struct raw_sample *sample,
				     const struct jit_unwind_data *data)
{
	uint64_t *index = map_at(&code->table_by_data, (uintptr_t)data);

	if (!*index) {
		struct generated_cfi cfi = {
			.machine = code->maps.symbolizer->header->facts.arch,
			.is_32_bit = sample->register_abi == PERF_SAMPLE_REGS_ABI_32,
			.swap = data->swap,
			.eh_frame = data->eh_frame,
			.eh_frame_size = data->size,
			.code_size = data->code_size,
		};
		array_push(&code->tables, unwind_table_create_generated(&cfi));
		*index = code->tables.count;
	}
	return code->tables.items[*index - 1];
}

const struct code_range *generated_code_range(struct generated_code *code,
					      const struct raw_sample *sample,
					      const struct task *task,
					      const struct code_range *unaided, uint64_t address)
{
	struct image *image = dump_of(code, task);

	if (!image_jitdump(image) || !jitdump_has_unwind_data(image_jitdump(image)))
		return unaided;

	/* The next address may be other code, so the answer is for this one alone. */
	code->range =
		(struct code_range){ .kind = unaided->kind, .start = address, .end = address + 1 };

	struct jit_code found = find_in_dump(image, sample, task, address);
	if (!found.unwind_data)
		return &code->range;

	struct unwind_table *table = table_of(code, sample, found.unwind_data);
	uint64_t bias = found.start - GENERATED_CODE_VADDR;
	if (unwind_table_covers(table, address - bias)) {
		code->range.kind = CODE_IN_TABLE;
		code->range.table = table;
		code->range.bias = bias;
	}
	return &code->range;
}
