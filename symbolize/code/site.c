#include "symbolize/code/site.h"

#include "base/str.h"

void stack_sites_read_chain(struct stack_sites *sites, const struct chain *chain)
{
	/* Below kernel frames, simpleperf steps the user's address back as it does a return
	 * address. */
	bool is_moved =
		chain->kernel_depth && sites->regions->symbolizer->header->facts.by_simpleperf;

	if (chain->kernel_depth < chain->addresses.count && !is_moved)
		sites->interrupted[false] = chain->addresses.items[chain->kernel_depth];
	if (chain->kernel_depth)
		sites->interrupted[true] = chain->addresses.items[0];
	sites->has_return_addresses[false] = chain->user_has_return_addresses;
	sites->has_return_addresses[true] = chain->kernel_has_return_addresses;
}

static bool find_in_jitdump(const struct stack_sites *sites, const struct frame_key *frame,
			    struct code_site *site)
{
	struct image *dump;

	if (!(frame->flags & FRAME_JIT) || !frame->raw || !sites->task.jitdump)
		return false;

	struct jit_code code = generated_code_find(sites->generated, sites->sample, &sites->task,
						   site->address, &dump);
	if (!code.name || !str_equal(code.name, frame->raw))
		return false;
	site->image = dump;
	site->jit_start = code.start;
	site->jit_record = code.record;
	return true;
}

static void find_in_maps(const struct stack_sites *sites, bool in_kernel, struct code_site *site)
{
	const struct task *task = &sites->task;
	const struct region *region = regions_find(
		sites->regions, in_kernel ? task->kernel_space : task->user_space, site->address);
	uint64_t elf_vaddr;

	if (!region->image && !in_kernel)
		region = regions_find(sites->regions, task->space_before_exec, site->address);
	site->image = region->image;
	if (!site->image)
		return;

	enum binary_kind kind = site->image->binary->kind;
	site->is_in_file = (kind == BINARY_FILE || kind == BINARY_KERNEL) &&
			   locate_vaddr(site->image, region->mapping, site->address, &elf_vaddr);
	if (site->is_in_file)
		site->address = elf_vaddr;
}

struct code_site site_find(const struct stack_sites *sites, const struct frame_key *frame,
			   uint64_t runtime_addr, bool is_innermost)
{
	bool in_kernel = frame->flags & FRAME_KERNEL;
	struct code_site site = {
		.address = runtime_addr,
		.is_call = !is_innermost || (runtime_addr != sites->interrupted[in_kernel] &&
					     runtime_addr != sites->sample->ip),
	};

	if (site.is_call && sites->has_return_addresses[in_kernel])
		site.address = (runtime_addr & sites->call_address_mask) - 1;
	if (!find_in_jitdump(sites, frame, &site))
		find_in_maps(sites, in_kernel, &site);
	return site;
}
