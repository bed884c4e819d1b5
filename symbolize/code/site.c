#include "symbolize/code/site.h"

#include "base/str.h"

void site_finder_read_chain(struct site_finder *finder, const struct chain *chain)
{
	/* Below kernel frames, simpleperf steps the user's address back as it does a return
	 * address. */
	bool is_moved =
		chain->kernel_depth && finder->regions->symbolizer->header->facts.by_simpleperf;

	if (chain->kernel_depth < chain->addresses.count && !is_moved)
		finder->interrupted[false] = chain->addresses.items[chain->kernel_depth];
	if (chain->kernel_depth)
		finder->interrupted[true] = chain->addresses.items[0];
	finder->has_return_addresses[false] = chain->user_has_return_addresses;
	finder->has_return_addresses[true] = chain->kernel_has_return_addresses;
}

static bool find_in_jitdump(const struct site_finder *finder, const struct frame_key *frame,
			    struct code_site *site)
{
	struct image *dump;

	if (!(frame->flags & FRAME_JIT) || !frame->raw || !finder->task.jitdump)
		return false;

	struct jit_code code = generated_code_find(finder->generated, finder->sample, &finder->task,
						   site->address, &dump);
	if (!code.name || !str_equal(code.name, frame->raw))
		return false;
	site->image = dump;
	site->jit_start = code.start;
	site->jit_record = code.record;
	return true;
}

static void find_in_maps(const struct site_finder *finder, bool in_kernel, struct code_site *site)
{
	const struct task *task = &finder->task;
	const struct region *region = regions_find(
		finder->regions, in_kernel ? task->kernel_space : task->user_space, site->address);
	uint64_t elf_vaddr;

	if (!region->image && !in_kernel)
		region = regions_find(finder->regions, task->space_before_exec, site->address);
	site->image = region->image;
	if (!site->image)
		return;

	enum binary_kind kind = site->image->binary->kind;
	site->is_in_file = (kind == BINARY_FILE || kind == BINARY_KERNEL) &&
			   locate_vaddr(site->image, region->mapping, site->address, &elf_vaddr);
	if (site->is_in_file)
		site->address = elf_vaddr;
}

struct code_site site_find(const struct site_finder *finder, const struct frame_key *frame,
			   uint64_t runtime_addr, bool is_innermost)
{
	bool in_kernel = frame->flags & FRAME_KERNEL;
	struct code_site site = {
		.address = runtime_addr,
		.is_call = !is_innermost || (runtime_addr != finder->interrupted[in_kernel] &&
					     runtime_addr != finder->sample->ip),
	};

	if (site.is_call && finder->has_return_addresses[in_kernel])
		site.address = (runtime_addr & finder->call_address_mask) - 1;
	if (!find_in_jitdump(finder, frame, &site))
		find_in_maps(finder, in_kernel, &site);
	return site;
}
