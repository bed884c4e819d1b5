#include "record/gather.h"

#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "symbolize/diagnosis.h"
#include "symbolize/elf/debug_files.h"
#include "symbolize/elf/file_index.h"
#include "symbolize/elf/paths.h"
#include "symbolize/elf/zip_entry.h"
#include "symbolize/kernel/kallsyms_search.h"

/* A build can have a stripped file, an unstripped one, a debug-only one and so on. */
enum { MAX_FILES_PER_BUILD = 16 };

static bool read_id_list(struct gathering *self, struct error *err)
{
	AUTO_FREE char *path = path_inside(self->root, BUILD_ID_LIST);

	if (access(path, F_OK) != 0)
		return true;
	AUTO_CLOSE int fd = file_open_regular(path, err);
	if (fd < 0 || !file_read_rest(fd, BUILD_ID_LIST_MAX_SIZE, &self->id_list, err))
		return error_wrap(err, "%s", path);

	AUTO_FREE char *text = mem_strdup(buffer_text(&self->id_list));
	for (char *rest = text; rest;)
		interner_add_string(&self->id_lines, strsep(&rest, "\r\n"));
	if (self->id_list.size && self->id_list.data[self->id_list.size - 1] != '\n')
		buffer_putc(&self->id_list, '\n');
	return true;
}

bool gathering_init(struct gathering *gathering, const char *root, struct error *err)
{
	*gathering = (struct gathering){ root };
	if (!cache_folder_open(&gathering->folder, root, err))
		return error_wrap(err, "%s", root);
	return read_id_list(gathering, err);
}

void gathering_deinit(struct gathering *gathering)
{
	cache_folder_close(&gathering->folder);
	buffer_deinit(&gathering->id_list);
	interner_deinit(&gathering->id_lines);
	interner_deinit(&gathering->paths);
	array_free(&gathering->files);
	warnings_deinit(&gathering->warnings);
	arena_deinit(&gathering->arena);
}

static void leave_out(struct gathering *self, const char *source, const char *cause)
{
	warn(&self->warnings, WARN_NOT_CACHED, .path = source, .detail = cause);
}

/* The path in the cache, or NULL with the cause. */
static const char *put(struct gathering *self, const char *path, const char *source,
		       const struct cache_content *content, struct error *err)
{
	AUTO_FREE char *rooted = path_inside("", path);
	const char *relative = rooted + (*rooted == '/');
	enum cache_result result = CACHE_BLOCKED;

	if (self->has_failed || str_equal(relative, BUILD_ID_LIST))
		error_format(err, ERROR_IO, "it cannot be written");
	else
		result = cache_folder_put(&self->folder, relative, content, err);
	if (result == CACHE_BLOCKED || result == CACHE_FAILED) {
		error_add_context(err, "%s/%s", self->root, relative);
		if (result == CACHE_FAILED) {
			self->has_failed = true;
			self->error = *err;
		}
		return NULL;
	}

	uint32_t index = interner_add_string(&self->paths, relative);
	if (index == self->files.count)
		array_push(&self->files,
			   (struct gathered_file){ interner_string(&self->paths, index),
						   arena_strdup(&self->arena, source),
						   content->size, result == CACHE_ADDED });
	return self->files.items[index].path;
}

static const char *put_or_warn(struct gathering *self, const char *path, const char *source,
			       const struct cache_content *content)
{
	struct error err;
	const char *stored = put(self, path, source, content, &err);

	if (!stored)
		leave_out(self, source, err.text);
	return stored;
}

static struct cache_content content_of(const struct elf_file *file)
{
	struct cache_content content = { 0 };

	content.bytes = elf_file_bytes(file, &content.size);
	return content;
}

static const char *put_at_path(struct gathering *self, const char *path,
			       const struct elf_file *file)
{
	struct cache_content content = content_of(file);
	return put_or_warn(self, path, elf_file_path(file), &content);
}

static void list_id(struct gathering *self, const struct build_id *id, const char *path)
{
	AUTO_FREE char *line = mem_printf("0x%s=%s", padded_id(id).hex, path);
	size_t known = interner_count(&self->id_lines);

	if (interner_add_string(&self->id_lines, line) == known)
		buffer_printf(&self->id_list, "%s\n", line);
}

/* Any name will do in an id's folder, if it is visible and fits on a line of the list. */
static char *safe_file_name(const char *path)
{
	enum { MAX_LENGTH = 200 };
	const char *base = path_basename(path);
	char *name = mem_strndup(*base ? base : "_", MIN(MAX(strlen(base), 1), MAX_LENGTH));

	for (char *at = name; *at; at++)
		if ((unsigned char)*at < ' ' || *at == '=' || (at == name && *at == '.'))
			*at = '_';
	return name;
}

/* The finder tries every file in the folder, so a further file of the build gets a number. */
static const char *put_under_id(struct gathering *self, const struct build_id *id,
				const char *named_after, const struct elf_file *file)
{
	AUTO_FREE char *name = safe_file_name(named_after);
	const char *suffix =
		elf_file_has_code(file) || str_ends_with(name, ".debug") ? "" : ".debug";
	struct cache_content content = content_of(file);
	struct error err;

	for (int form = 1; form <= MAX_FILES_PER_BUILD; form++) {
		AUTO_FREE char *number = form > 1 ? mem_printf(".%d", form) : mem_strdup("");
		AUTO_FREE char *path =
			mem_printf("%s/%s%s%s", padded_id(id).hex, name, number, suffix);
		const char *stored = put(self, path, elf_file_path(file), &content, &err);

		if (stored) {
			list_id(self, id, stored);
			return stored;
		}
	}
	leave_out(self, elf_file_path(file), err.text);
	return NULL;
}

/* Stores a debug file where the debug link of the file at `owner` will lead the finder. */
static const char *put_as_linked(struct gathering *self, const struct binary_files *files,
				 const char *owner, const struct elf_file *file)
{
	struct debug_link link;

	if (!debug_link_of(files->runtime, &link))
		return NULL;
	AUTO_FREE char *path = mem_printf("%s/../.debug/%s", owner, link.name);
	return put_at_path(self, path, file);
}

static const char *after_prefix(const char *text, const char *prefix)
{
	return prefix && str_starts_with(text, prefix) ? text + strlen(prefix) : text;
}

/* Units of one program may have one name, and are then told apart by their folders. */
static void put_split_unit(struct gathering *self, struct image *image, const char *owner,
			   const struct elf_file *unit)
{
	const char *source = elf_file_path(unit);
	AUTO_FREE char *beside = mem_printf("%s/../%s", owner, path_basename(source));
	AUTO_FREE char *home = path_folder(elf_file_path(image_files(image)->debug));
	struct cache_content content = content_of(unit);
	struct error ignored;

	if (put(self, beside, source, &content, &ignored))
		return;
	put_at_path(self, after_prefix(source, image->symbolizer->finder_options.symfs), unit);
	if (str_starts_with(source, home)) {
		AUTO_FREE char *below = mem_printf("%s/../%s", owner, source + strlen(home));
		put_at_path(self, below, unit);
	}
}

/* `owner` is where the image's debug file is stored. */
static void put_companion(struct gathering *self, struct image *image, const char *owner,
			  const char *source)
{
	struct error err;
	struct elf_file *file = elf_file_open(source, &err);

	if (!file) {
		warn(&self->warnings, WARN_NOT_CACHED_UNREADABLE, .path = source,
		     .detail = err.text);
	} else if (str_ends_with(source, ".dwp")) {
		size_t stem =
			strlen(owner) - (str_ends_with(owner, ".debug") ? strlen(".debug") : 0);
		AUTO_FREE char *path = mem_printf("%.*s.dwp", (int)stem, owner);
		put_at_path(self, path, file);
	} else if (elf_file_build_id(file)->size) {
		put_under_id(self, elf_file_build_id(file), source, file);
	} else {
		put_split_unit(self, image, owner, file);
	}
	elf_file_close(file);
}

static void put_companions(struct gathering *self, struct image *image, const char *owner)
{
	string_list sources =
		image->debug_info ? debug_info_companions(image->debug_info) : (string_list){ 0 };

	array_for_each (source, &sources)
		put_companion(self, image, owner, *source);
}

/* The debug file goes last, since simpleperf keeps only the last line of the list for an id. */
static void put_elf_files(struct gathering *self, struct image *image, const char *path)
{
	const struct binary_files *files = image_files(image);
	const struct elf_file *all[] = { files->runtime, files->symbols, files->debug };
	struct build_id id = image->build_id;
	const char *first = NULL;
	const char *stored = NULL;
	const struct elf_file *previous = NULL;

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		if (!all[i] || all[i] == previous)
			continue;
		if (!previous && !id.size) {
			stored = first = put_at_path(self, path, all[i]);
			if (!first)
				return;
			id = *elf_file_build_id(all[i]);
		} else if (id.size && build_id_equal(elf_file_build_id(all[i]), &id)) {
			stored = put_under_id(self, &id, path, all[i]);
			first = previous ? first : stored;
		} else {
			stored = first ? put_as_linked(self, files, first, all[i]) : NULL;
		}
		previous = all[i];
		elf_file_release_pages(all[i]);
	}
	if (stored && files->debug)
		put_companions(self, image, stored);
}

/* Only a file that has given names is copied: a recording can name any file at all. */
static void put_plain_file(struct gathering *self, struct image *image, const char *path)
{
	struct file_image file;
	struct error err;

	if (!image->jitdump && !image_symbols(image))
		return;
	if (!zip_entry_or_file_open(&file, image->plain_path, &err)) {
		warn(&self->warnings, WARN_NOT_CACHED_UNREADABLE, .path = image->plain_path,
		     .detail = err.text);
		return;
	}
	put_or_warn(self, path, image->plain_path,
		    &(struct cache_content){ file.bytes, file.size, CACHE_EXTEND });
	file_image_deinit(&file);
}

/* The kallsyms file is private because it shows where the kernel lies in memory, as perf.data does.
 */
static void put_kernel(struct gathering *self, struct symbolizer *symbolizer)
{
	const struct kernel *kernel = symbolizer_kernel(symbolizer);
	const char *source = kernel_symbols_path(kernel);
	AUTO_BUFFER struct buffer text = { 0 };
	struct error ignored;

	if (!source)
		return;
	kernel_write_kallsyms(kernel, &text);

	struct cache_content content = { text.data, text.size, CACHE_KEEP, true };
	if (!put(self, KALLSYMS_IN_SYMFS, source, &content, &ignored)) {
		AUTO_FREE char *path = kernel_kallsyms_name(&symbolizer->recorded_kernel);
		content.policy = CACHE_REPLACE;
		put_or_warn(self, path, source, &content);
	}

	struct image *image = symbolizer_kernel_image(symbolizer);
	if (image->build_id.size)
		put_elf_files(self, image, "vmlinux");
}

static bool has_files(struct image *image)
{
	return image_files(image)->runtime || image_files(image)->symbols;
}

/* Without ids, a file at its path would lend its names to every build that ran from there. */
static void find_ambiguous_paths(struct image *const *images, size_t count, struct interner *paths)
{
	for (size_t i = 0; i < count; i++) {
		if (!images[i]->build_id.size && !has_files(images[i])) {
			AUTO_FREE char *path = path_undeleted(images[i]->binary->path);
			interner_add_string(paths, path);
		}
	}
}

static void put_image(struct gathering *self, struct image *image, const struct interner *ambiguous)
{
	AUTO_FREE char *path = path_undeleted(image->binary->path);

	if (image_is_dex(image))
		image_symbols(image);
	if (image->plain_path)
		put_plain_file(self, image, path);
	else if (image->build_id.size || interner_find_string(ambiguous, path) == INTERNER_ABSENT)
		put_elf_files(self, image, path);
	else if (has_files(image))
		warn(&self->warnings, WARN_NOT_CACHED_AMBIGUOUS, .path = path);
}

void gathering_add(struct gathering *gathering, struct symbolizer *symbolizer)
{
	size_t count;
	AUTO_FREE struct image **images = symbolizer_images_hit(symbolizer, &count);
	struct interner ambiguous = { 0 };
	bool needs_kernel = false;

	find_ambiguous_paths(images, count, &ambiguous);
	for (size_t i = 0; i < count; i++) {
		needs_kernel |= images[i]->frame_flags & FRAME_KERNEL;
		if (images[i]->binary->kind != BINARY_KERNEL)
			put_image(gathering, images[i], &ambiguous);
	}
	if (needs_kernel)
		put_kernel(gathering, symbolizer);
	if (!gathering->has_failed)
		gathering->has_failed = !symbolizer_check(symbolizer, &gathering->error);
	interner_deinit(&ambiguous);
}

bool gathering_finish(struct gathering *gathering, struct error *err)
{
	struct cache_content list = { buffer_text(&gathering->id_list), gathering->id_list.size,
				      CACHE_REPLACE };

	if (gathering->has_failed) {
		*err = gathering->error;
		return false;
	}
	return cache_folder_put(&gathering->folder, BUILD_ID_LIST, &list, err) < CACHE_BLOCKED ||
	       error_wrap(err, "%s/%s", gathering->root, BUILD_ID_LIST);
}
