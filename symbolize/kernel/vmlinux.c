#include "symbolize/kernel/vmlinux.h"

#include "base/arena.h"
#include "base/str.h"
#include "symbolize/elf/elf_symbols.h"
#include "symbolize/elf/search.h"

static void open_given(const struct kernel_request *request, struct binary_files *files)
{
	struct wanted_binary wanted = {
		.path = request->options->vmlinux,
		.build_id = request->recorded->build_id,
		.arch = request->recorded->arch,
	};
	struct file_search search;

	search_init(&search, &wanted, files);
	search_try(&search, wanted.path, WARN_NONE);
	search_finish(&search);
}

static void find_by_id(const struct kernel_request *request, bool has_names,
		       struct binary_files *files)
{
	/* The parts of each path before and after the kernel release. */
	static const char *const usual_places[][2] = {
		{ "/boot/vmlinux-", "" },
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/boot/vmlinux-", ".debug" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/lib/modules/", "/build/vmlinux" },
	};
	const char *release = request->recorded->release;
	struct arena paths = { 0 };
	struct wanted_binary wanted = {
		.path = "vmlinux",
		.build_id = request->recorded->build_id,
		.needs_debug_info = request->options->needs_debug_info,
		.offline = has_names && !request->options->needs_debug_info,
	};

	array_push(&wanted.other_paths, "/boot/vmlinux");
	for (size_t i = 0; release && i < COUNT_OF(usual_places); i++)
		array_push(&wanted.other_paths, arena_printf(&paths, "%s%s%s", usual_places[i][0],
							     release, usual_places[i][1]));
	finder_find(request->finder, &wanted, files);
	array_free(&wanted.other_paths);
	arena_deinit(&paths);
}

static bool value_of_anchor(const struct elf_file *file, const char *anchor, uint64_t *elf_vaddr)
{
	const struct elf_section *text = elf_file_section(file, ".text");

	if (elf_symbols_value_of(file, anchor, elf_vaddr))
		return true;
	if (!text || !str_equal(anchor, "_stext"))
		return false;
	*elf_vaddr = text->elf_vaddr;
	return true;
}

static bool find_shift(struct vmlinux *vmlinux, const struct elf_file *file,
		       const struct recorded_kernel *recorded,
		       const struct chosen_kallsyms *kallsyms, struct error *err)
{
	const char *anchor = has_anchor(recorded) ? recorded->anchor_symbol : "_stext";
	uint64_t runtime_addr = has_anchor(recorded) ? recorded->anchor_address :
						       kallsyms->table.landmarks.text_start;
	uint64_t elf_vaddr;

	vmlinux->is_unanchored =
		!runtime_addr || (!has_anchor(recorded) && kallsyms->is_unanchored);
	if (!runtime_addr)
		return true;
	if (!value_of_anchor(file, anchor, &elf_vaddr))
		return error_set(err, ERROR_UNSUPPORTED, "it lacks %s, which places the kernel",
				 anchor);
	vmlinux->shift = runtime_addr - elf_vaddr;
	return true;
}

static void refuse_files(struct binary_files *files, const char *reason)
{
	struct binary_files closed = { files->runtime, files->debug, files->symbols };

	binary_files_deinit(&closed);
	files->runtime = files->debug = files->symbols = NULL;
	array_for_each (attempt, &files->attempts) {
		if (attempt->outcome == ATTEMPT_USED) {
			attempt->outcome = ATTEMPT_REFUSED;
			attempt->reason = mem_strdup(reason);
		}
	}
}

/* Moves the files and the list of attempts into the request. */
static struct vmlinux load(const struct kernel_request *request, struct binary_files *files,
			   const struct chosen_kallsyms *kallsyms)
{
	struct vmlinux vmlinux = { 0 };
	struct error err;

	if (!files->symbols || !elf_file_section_of_type(files->symbols, SHT_SYMTAB))
		error_format(&err, ERROR_UNSUPPORTED, "it has no symbol table");
	else if (find_shift(&vmlinux, files->symbols, request->recorded, kallsyms, &err))
		vmlinux.symbols =
			binary_files_shared_symbols(files, finder_lease(request->finder), &err);
	if (!vmlinux.symbols)
		refuse_files(files, err.text);

	request->files->runtime = files->runtime;
	request->files->debug = files->debug;
	request->files->symbols = files->symbols;
	array_for_each (attempt, &files->attempts)
		array_push(&request->files->attempts, *attempt);
	array_free(&files->attempts);
	return vmlinux.symbols ? vmlinux : (struct vmlinux){ 0 };
}

static void warn_of_given(const struct kernel_request *request, const struct attempt *attempt)
{
	if (attempt->outcome == ATTEMPT_OTHER_BUILD)
		warn(request->warnings, WARN_KERNEL_SOURCE_OTHER_BUILD, .path = attempt->path,
		     .name = build_id_format(&attempt->found).hex,
		     .other_name = build_id_format(&request->recorded->build_id).hex);
	else if (attempt->outcome == ATTEMPT_ABSENT)
		warn(request->warnings, WARN_KERNEL_SOURCE_ABSENT, .path = attempt->path);
	else
		warn(request->warnings, WARN_KERNEL_SOURCE_REFUSED, .path = attempt->path,
		     .detail = attempt->reason ? attempt->reason : "it has no symbol table");
}

struct vmlinux vmlinux_search(const struct kernel_request *request,
			      const struct chosen_kallsyms *kallsyms)
{
	struct vmlinux vmlinux = { 0 };
	struct binary_files files;

	if (request->options->vmlinux) {
		open_given(request, &files);
		vmlinux = load(request, &files, kallsyms);
		vmlinux.was_given = vmlinux.symbols;
		if (!vmlinux.symbols)
			warn_of_given(request, array_last(&request->files->attempts));
	}
	if (!vmlinux.symbols && request->recorded->build_id.size) {
		find_by_id(request, kallsyms->path, &files);
		vmlinux = load(request, &files, kallsyms);
	}
	return vmlinux;
}
