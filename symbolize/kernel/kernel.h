/* Names for kernel addresses: from a vmlinux, from kallsyms text, and from module files. */
#pragma once

#include "base/buffer.h"
#include "symbolize/kernel/request.h"

struct kernel;

/*
 * Never NULL. The finder must outlive it. A source from another kernel is refused with a warning,
 * and one from another boot of the same kernel is relocated. Threads may share the result.
 */
struct kernel *kernel_load(struct finder *finder, const struct kernel_options *options,
			   const struct recorded_kernel *recorded, struct warnings *warnings);
void kernel_destroy(struct kernel *kernel);

/*
 * `module` is the recorded name of the module's map ("/lib/.../nf_nat.ko.xz", "[nf_nat]"), or NULL
 * in the kernel proper. NULL when unresolved. The name has no " [module]" suffix; *owner is set to
 * the module that kallsyms lists it under, or NULL.
 */
const char *kernel_function_at(const struct kernel *kernel, uint64_t runtime_addr,
			       const char *module, const char **owner);

struct kernel_symbol {
	uint64_t runtime_start;
	uint64_t size;
	const char *const *all_names; /* as from symtab_all_names */
};

/* For the name that kernel_function_at gave. Zeros if no more is known of it. */
struct kernel_symbol kernel_symbol_at(const struct kernel *kernel, uint64_t runtime_addr,
				      const char *name);

/* The file that supplied the names, such as "/proc/kallsyms"; NULL if none did. */
const char *kernel_symbols_path(const struct kernel *kernel);
/* For a recording that does not name its kernel: whether the running one has the same addresses. */
bool kernel_seems_to_be_running(const struct kernel *kernel);
/* Every place that was tried, and the vmlinux if one is in use. */
const struct binary_files *kernel_files(const struct kernel *kernel);
/* By ELF address; NULL when no vmlinux is in use. */
const struct symtab *kernel_vmlinux_symbols(const struct kernel *kernel);
/* False when no vmlinux is in use. */
bool kernel_address_to_vaddr(const struct kernel *kernel, uint64_t runtime_addr,
			     uint64_t *elf_vaddr);
/* Appends kallsyms text, at recorded addresses, that gives the same names on another machine. */
void kernel_write_kallsyms(const struct kernel *kernel, struct buffer *text);
