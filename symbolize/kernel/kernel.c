/* A vmlinux names the kernel proper; kallsyms names the modules, and without a vmlinux both. */
#include "symbolize/kernel/kernel.h"

#include "symbolize/kernel/vmlinux.h"

struct kernel {
	struct binary_files files;
	struct chosen_kallsyms kallsyms;
	struct vmlinux vmlinux;
	char *anchor_symbol; /* NULL if none was recorded */
	uint64_t anchor_address;
};

/* A kallsyms file that the user gave takes precedence over a vmlinux that the search found. */
static bool names_come_from_vmlinux(const struct kernel *kernel)
{
	return kernel->vmlinux.symbols &&
	       (kernel->vmlinux.was_given || !kernel->kallsyms.was_given);
}

/* Modules and BPF programs move independently at each boot, so no one shift relocates them. */
static bool knows_modules(const struct kernel *kernel)
{
	return !kernel->kallsyms.shift;
}

static void warn_of_no_names(const struct kernel *kernel, struct warnings *warnings)
{
	array_for_each (attempt, &kernel->files.attempts) {
		if (attempt->outcome == ATTEMPT_UNREADABLE) {
			warn(warnings, WARN_KERNEL_UNREADABLE, .path = attempt->path,
			     .detail = attempt->reason);
			return;
		}
	}
	warn(warnings, WARN_KERNEL_UNNAMED);
}

static void warn_of_gaps(const struct kernel *kernel, struct warnings *warnings)
{
	if (!kernel_symbols_path(kernel))
		warn_of_no_names(kernel, warnings);
	else if (names_come_from_vmlinux(kernel) ? kernel->vmlinux.is_unanchored :
						   kernel->kallsyms.is_unanchored)
		warn(warnings, WARN_KERNEL_UNANCHORED, .path = kernel_symbols_path(kernel));
	else if (!names_come_from_vmlinux(kernel) && kernel->kallsyms.matches_by_address_range)
		warn(warnings, WARN_KERNEL_UNVERIFIED);
}

struct kernel *kernel_load(struct finder *finder, const struct kernel_options *options,
			   const struct recorded_kernel *recorded, struct warnings *warnings)
{
	struct kernel *kernel = mem_zeroed(1, sizeof(*kernel));
	struct kernel_request request = { finder, options, recorded, &kernel->files, warnings };

	if (has_anchor(recorded)) {
		kernel->anchor_symbol = mem_strdup(recorded->anchor_symbol);
		kernel->anchor_address = recorded->anchor_address;
	}
	kernel->kallsyms = kallsyms_search(&request);
	kernel->vmlinux = vmlinux_search(&request, &kernel->kallsyms);
	warn_of_gaps(kernel, warnings);
	return kernel;
}

void kernel_destroy(struct kernel *kernel)
{
	if (!kernel)
		return;
	binary_files_deinit(&kernel->files);
	free(kernel->anchor_symbol);
	free(kernel);
}

const char *kernel_function_at(const struct kernel *kernel, uint64_t runtime_addr,
			       const char *module, const char **owner)
{
	bool from_vmlinux = names_come_from_vmlinux(kernel);
	const char *listed = NULL;

	*owner = NULL;
	if (from_vmlinux && !module) {
		const struct symbol *symbol =
			symtab_find(kernel->vmlinux.symbols, runtime_addr - kernel->vmlinux.shift);
		if (symbol)
			return symbol->name;
	}

	const char *name = kallsyms_find(&kernel->kallsyms.table,
					 runtime_addr - kernel->kallsyms.shift, module, &listed);
	if (listed ? !knows_modules(kernel) : from_vmlinux)
		return NULL;
	*owner = listed;
	return name;
}

struct kernel_symbol kernel_symbol_at(const struct kernel *kernel, uint64_t runtime_addr,
				      const char *name)
{
	bool from_vmlinux = names_come_from_vmlinux(kernel);
	const struct symtab *table =
		from_vmlinux ? kernel->vmlinux.symbols : kernel->kallsyms.table.symbols;
	uint64_t shift = from_vmlinux ? kernel->vmlinux.shift : kernel->kallsyms.shift;
	const struct symbol *symbol = symtab_find(table, runtime_addr - shift);

	if (!symbol || symbol->name != name)
		return (struct kernel_symbol){ 0 };
	return (struct kernel_symbol){ .runtime_start = symbol->start + shift,
				       .size = symbol->size,
				       .all_names = symtab_all_names(table, symbol) };
}

const char *kernel_symbols_path(const struct kernel *kernel)
{
	return names_come_from_vmlinux(kernel) ? elf_file_path(kernel->files.symbols) :
						 kernel->kallsyms.path;
}

bool kernel_seems_to_be_running(const struct kernel *kernel)
{
	return kernel->kallsyms.matches_by_address_range;
}

const struct binary_files *kernel_files(const struct kernel *kernel)
{
	return &kernel->files;
}

const struct symtab *kernel_vmlinux_symbols(const struct kernel *kernel)
{
	return kernel->vmlinux.symbols;
}

bool kernel_address_to_vaddr(const struct kernel *kernel, uint64_t runtime_addr,
			     uint64_t *elf_vaddr)
{
	if (!kernel->vmlinux.symbols)
		return false;
	*elf_vaddr = runtime_addr - kernel->vmlinux.shift;
	return true;
}

void kernel_write_kallsyms(const struct kernel *kernel, struct buffer *text)
{
	const struct chosen_kallsyms *kallsyms = &kernel->kallsyms;

	if (kernel->anchor_symbol && kernel_symbols_path(kernel))
		kallsyms_write_anchor(kernel->anchor_symbol, kernel->anchor_address, text);
	if (names_come_from_vmlinux(kernel))
		kallsyms_write_symtab(kernel->vmlinux.symbols, kernel->vmlinux.shift, text);
	else
		kallsyms_write(&kallsyms->table, KALLSYMS_KERNEL, kallsyms->shift, text);
	if (knows_modules(kernel))
		kallsyms_write(&kallsyms->table, KALLSYMS_MODULES, 0, text);
}
