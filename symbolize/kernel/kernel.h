/* Names for kernel addresses: from a vmlinux, from kallsyms text, and from module files. */
#pragma once

#include "base/buffer.h"
#include "base/warnings.h"
#include "symbolize/elf/finder.h"

/* What the recording says of its kernel. Unknown parts are NULL or 0. */
struct recorded_kernel {
	struct build_id build_id;
	enum arch arch;
	const char *release;
	const char *hostname;
	const char *anchor_symbol; /* "_text" or "_stext" */
	uint64_t anchor_address;   /* where that symbol was at run time */
	uint64_t map_end;	   /* of the kernel's own map, which tells kernels apart */
	const char *kallsyms;	   /* embedded text, not NUL-terminated */
	size_t kallsyms_size;
};

struct kernel_options {
	const char *kallsyms; /* paths given by the user, or NULL */
	const char *vmlinux;
	bool needs_debug_info;
};

struct kernel;

/*
 * Never NULL. A source from another kernel is refused with a warning, and one from another boot
 * of the same kernel is relocated. Read-only afterwards, so threads may share it. The kinds of
 * warning: "kernel-source" (one that was given or found is refused), "kernel-symbols" (there are no
 * names at all), "kernel-unanchored" (names that a reboot would have made wrong) and
 * "kernel-unverified" (the running kernel is taken for one that has no name).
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

/* The file that supplied the names, such as "/proc/kallsyms"; NULL if none did. */
const char *kernel_symbols_path(const struct kernel *kernel);
/* For a recording that does not name its kernel: whether the running one lies exactly as it did. */
bool kernel_seems_to_be_running(const struct kernel *kernel);
/* Every place that was tried, and the vmlinux if one is in use. */
const struct binary_files *kernel_files(const struct kernel *kernel);
/* False when no vmlinux is in use. */
bool kernel_address_to_vaddr(const struct kernel *kernel, uint64_t runtime_addr,
			     uint64_t *elf_vaddr);
/* Appends kallsyms text, at recorded addresses, that gives the same names on another machine. */
void kernel_write_kallsyms(const struct kernel *kernel, struct buffer *text);

#define KALLSYMS_IN_SYMFS "kallsyms"
/* A name for this kernel and boot alone, which is sought before that one. The caller frees it. */
char *kernel_kallsyms_name(const struct recorded_kernel *recorded);

/* The code of a .ko file, by offset from the start of its map. NULL and the cause if damaged. */
struct symtab *kernel_module_read_symbols(const struct elf_file *module, struct error *err);

/* Whether the recording was made on this host under the running kernel, as far as can be told. */
bool kernel_is_running_here(const struct recorded_kernel *recorded);
