#include "symbolize/elf/search.h"

#include <errno.h>
#include <libdeflate.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/elf/host_file.h"
#include "symbolize/elf/paths.h"
#include "symbolize/elf/quality.h"
#include "symbolize/elf/vdso.h"
#include "symbolize/elf/zip_entry.h"

void search_init(struct file_search *search, const struct wanted_binary *wanted,
		 struct binary_files *files)
{
	*files = (struct binary_files){ 0 };
	*search = (struct file_search){ .wanted = wanted,
					.files = files,
					.build_id = wanted->build_id };
}

void search_finish(struct file_search *search)
{
	struct binary_files *files = search->files;

	binary_files_release_pages(files);
	array_for_each (match, &search->matches) {
		if (match->file == files->runtime || match->file == files->debug ||
		    match->file == files->symbols)
			files->attempts.items[match->attempt].outcome = ATTEMPT_USED;
		else
			elf_file_close(match->file);
	}
	array_free(&search->matches);
	interner_deinit(&search->tried);
}

bool search_lacks_symbols(const struct file_search *search)
{
	const struct binary_files *files = search->files;

	return symbol_quality(files->symbols).level < SYMBOLS_FULL ||
	       (search->wanted->needs_debug_info && dwarf_quality(files->debug).level < DWARF_FULL);
}

bool search_is_complete(const struct file_search *search)
{
	return dwarf_quality(search->files->debug).level == DWARF_SHARED ||
	       (search->files->runtime && !search_lacks_symbols(search));
}

bool search_is_unverified(const struct file_search *search)
{
	return !search->build_id.size && !search->matches.count;
}

bool search_first_visit(struct file_search *search, const char *path)
{
	size_t known = interner_count(&search->tried);

	return !search_is_complete(search) && interner_add_string(&search->tried, path) == known;
}

static void refuse_file(struct file_search *search, struct elf_file *file, const char *reason)
{
	binary_files_note(search->files, elf_file_path(file), ATTEMPT_REFUSED, reason);
	elf_file_close(file);
}

static void refuse_with_warning(struct file_search *search, struct elf_file *file,
				enum warning_kind refusal)
{
	binary_files_refuse(search->files, elf_file_path(file), refusal);
	elf_file_close(file);
}

/* The file that ran has the last word, if it is still in its place. Otherwise the first match has.
 */
static bool has_code_as_it_ran(struct file_search *search, const struct elf_file *file)
{
	uint64_t layout = elf_file_code_layout(file);

	if (!search->code_layout && !str_equal(elf_file_path(file), search->wanted->path))
		search->code_layout = host_file_code_layout(search->wanted);
	if (!search->code_layout)
		search->code_layout = layout;
	return !layout || layout == search->code_layout;
}

static void accept_file(struct file_search *search, struct elf_file *file)
{
	struct binary_files *files = search->files;

	if (!has_code_as_it_ran(search, file)) {
		refuse_with_warning(search, file, WARN_FILE_OF_OTHER_LAYOUT);
		return;
	}

	array_push(&search->matches, (struct matching_file){ file, files->attempts.count });
	binary_files_note(files, elf_file_path(file), ATTEMPT_OUTRANKED, NULL);
	if (search->matches.count == 1 && !search->build_id.size)
		search->build_id = *elf_file_build_id(file);

	if (!files->runtime && elf_file_has_code(file))
		files->runtime = file;
	if (quality_is_higher(symbol_quality(file), symbol_quality(files->symbols)))
		files->symbols = file;
	if (quality_is_higher(dwarf_quality(file), dwarf_quality(files->debug)))
		files->debug = file;
}

static void check_build_id(struct file_search *search, struct elf_file *file)
{
	const struct build_id *found = elf_file_build_id(file);

	if (build_id_equal(found, &search->build_id)) {
		accept_file(search, file);
	} else if (found->size) {
		binary_files_note(search->files, elf_file_path(file), ATTEMPT_OTHER_BUILD, NULL);
		array_last(&search->files->attempts)->found = *found;
		elf_file_close(file);
	} else {
		AUTO_FREE char *reason =
			mem_printf("it has no build id, and the file that ran had %s",
				   build_id_format(&search->build_id).hex);
		refuse_file(search, file, reason);
	}
}

static bool can_have_run(const struct wanted_binary *wanted, enum arch arch)
{
	if (wanted->arch == ARCH_UNKNOWN || wanted->arch == arch)
		return true;
	if (str_equal(wanted->path, VDSO_PATH))
		return false;
	return (wanted->arch == ARCH_X86_64 && arch == ARCH_I386) ||
	       (wanted->arch == ARCH_ARM64 && arch == ARCH_ARM);
}

void search_try_file(struct file_search *search, struct elf_file *file, enum warning_kind refusal)
{
	if (search->build_id.size)
		check_build_id(search, file);
	else if (search->matches.count)
		refuse_file(search, file, "no build id ties it to the file that was found first");
	else if (!can_have_run(search->wanted, elf_file_arch(file)))
		refuse_file(search, file, "it is built for another architecture");
	else if (refusal)
		refuse_with_warning(search, file, refusal);
	else
		accept_file(search, file);
}

static bool is_missing(const char *path)
{
	return access(path, F_OK) != 0 && errno != EACCES;
}

/* NULL, with the attempt noted, when the path holds no readable ELF file. */
static struct elf_file *open_candidate(struct file_search *search, const char *path)
{
	const char *entry;
	AUTO_FREE char *archive = zip_path_split(path, &entry);
	struct error err;

	if (!search_first_visit(search, path))
		return NULL;
	if (is_missing(path) && (!archive || is_missing(archive))) {
		binary_files_note(search->files, path, ATTEMPT_ABSENT, NULL);
		return NULL;
	}
	struct elf_file *file = elf_file_open(path, &err);
	if (file)
		return file;
	binary_files_note(search->files, path, ATTEMPT_UNREADABLE, err.text);
	if (access(path, R_OK) != 0 && errno == EACCES)
		array_last(&search->files->attempts)->refusal = WARN_FORBIDDEN_BINARY;
	return NULL;
}

void search_try(struct file_search *search, const char *path, enum warning_kind refusal)
{
	struct elf_file *file = open_candidate(search, path);

	if (file)
		search_try_file(search, file, refusal);
}

void search_try_inside(struct file_search *search, const char *root, const char *path)
{
	AUTO_FREE char *joined = path_inside(root, path);
	search_try(search, joined, WARN_NONE);
}

static uint32_t crc_of(const struct elf_file *file)
{
	enum { RESIDENT_AT_ONCE = 4 << 20 };
	size_t size;
	const uint8_t *bytes = elf_file_bytes(file, &size);
	uint32_t crc = 0;

	for (size_t done = 0; done < size; done += RESIDENT_AT_ONCE) {
		crc = libdeflate_crc32(crc, bytes + done,
				       MIN(size - done, (size_t)RESIDENT_AT_ONCE));
		elf_file_release_pages(file);
	}
	return crc;
}

void search_try_linked(struct file_search *search, const char *path, uint32_t crc)
{
	struct elf_file *file = open_candidate(search, path);

	if (!file)
		return;
	if (search->build_id.size && elf_file_build_id(file)->size)
		check_build_id(search, file);
	else if (crc_of(file) == crc)
		accept_file(search, file);
	else
		refuse_file(search, file, "its CRC is not the one in the debug link");
}
