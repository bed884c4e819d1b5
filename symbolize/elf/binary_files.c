#include "symbolize/elf/binary_files.h"

#include "symbolize/elf/elf_symbols.h"
#include "symbolize/elf/ifunc.h"
#include "symbolize/elf/plt.h"

void binary_files_deinit(struct binary_files *files)
{
	if (files->symbols != files->runtime && files->symbols != files->debug)
		elf_file_close(files->symbols);
	if (files->debug != files->runtime)
		elf_file_close(files->debug);
	elf_file_close(files->runtime);
	array_for_each (attempt, &files->attempts) {
		free(attempt->path);
		free(attempt->reason);
	}
	array_free(&files->attempts);
	*files = (struct binary_files){ 0 };
}

void binary_files_note(struct binary_files *files, const char *path, enum attempt_outcome outcome,
		       const char *reason)
{
	array_push(&files->attempts,
		   (struct attempt){ .path = mem_strdup(path),
				     .outcome = outcome,
				     .reason = reason ? mem_strdup(reason) : NULL });
}

void binary_files_refuse(struct binary_files *files, const char *path, enum warning_kind refusal)
{
	binary_files_note(files, path, ATTEMPT_REFUSED, NULL);
	array_last(&files->attempts)->refusal = refusal;
}

struct warning attempt_refusal(const struct attempt *attempt)
{
	return (struct warning){ .kind = attempt->refusal ? attempt->refusal : WARN_FILE_UNFIT,
				 .detail = attempt->reason };
}

void binary_files_release_pages(const struct binary_files *files)
{
	const struct elf_file *all[] = { files->runtime, files->debug, files->symbols };

	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (all[i])
			elf_file_release_pages(all[i]);
}

/* The file that is closest to the one that was mapped. */
static const struct elf_file *layout_file(const struct binary_files *files)
{
	if (files->runtime)
		return files->runtime;
	return files->symbols ? files->symbols : files->debug;
}

uint64_t binary_files_find_mapping(const struct binary_files *files,
				   const struct code_mapping *mapping)
{
	const struct elf_file *file = layout_file(files);

	return file ? elf_file_find_mapping(file, mapping) : mapping->file_offset;
}

bool binary_files_offset_to_vaddr(const struct binary_files *files, uint64_t file_offset,
				  uint64_t *elf_vaddr)
{
	const struct elf_file *file = layout_file(files);

	return file && elf_file_offset_to_vaddr(file, file_offset, elf_vaddr);
}

static bool add_symbols(const struct symbol_sink *sink, const struct binary_files *files,
			struct error *err)
{
	if (files->symbols && !elf_symbols_add(sink, files->symbols, err))
		return error_wrap(err, "%s", elf_file_path(files->symbols));
	symtab_freeze(sink->ifuncs, SYMTAB_NEAREST);
	binary_files_release_pages(files);
	if (layout_file(files))
		plt_add_symbols(sink->code, layout_file(files), sink->ifuncs);
	if (files->runtime && files->symbols)
		ifunc_name_variants(sink->code, files->runtime, sink->ifuncs,
				    !elf_file_section_of_type(files->symbols, SHT_SYMTAB));
	return true;
}

struct symtab *binary_files_read_symbols(const struct binary_files *files, struct error *err)
{
	struct symbol_sink sink = { .code = symtab_create(), .ifuncs = symtab_create() };
	bool added = add_symbols(&sink, files, err);

	symtab_destroy(sink.ifuncs);
	binary_files_release_pages(files);
	if (!added) {
		symtab_destroy(sink.code);
		return NULL;
	}
	symtab_freeze(sink.code, SYMTAB_NESTED);
	binary_files_release_pages(files);
	return sink.code;
}

static void *load_symbols(const void *files, struct error *err)
{
	return binary_files_read_symbols(files, err);
}

static void destroy_symbols(void *symbols)
{
	symtab_destroy(symbols);
}

const struct symtab *binary_files_shared_symbols(const struct binary_files *files,
						 struct binary_lease *lease, struct error *err)
{
	static const struct item_type type = { .load = load_symbols, .destroy = destroy_symbols };
	struct item_key key = { .files = { files->symbols, layout_file(files) } };

	return binary_lease_get(lease, &type, &key, files, err);
}
