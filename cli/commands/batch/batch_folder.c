#include "cli/commands/batch/batch_folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "base/text/text_file.h"
#include "reports/batch/manifest.h"

void batch_folder_deinit(struct batch_folder *folder)
{
	interner_deinit(&folder->own);
	interner_deinit(&folder->written);
	arena_deinit(&folder->arena);
}

const char *batch_folder_path(struct batch_folder *folder, const char *name)
{
	return arena_printf(&folder->arena, "%s%s%s", folder->path,
			    str_ends_with(folder->path, "/") ? "" : "/", name);
}

/* An empty file, such as a mount point, has nothing to lose. */
static bool is_free(const char *path)
{
	struct stat status;

	return stat(path, &status) != 0 || (!S_ISDIR(status.st_mode) && !status.st_size);
}

static bool refuse_foreign(const char *path, struct error *err)
{
	return error_set(
		err, ERROR_USAGE,
		"%s was not written by a batch, and stays; move it, or choose another name "
		"or folder",
		path);
}

static bool list_earlier_files(struct batch_folder *folder, struct interner *files,
			       struct error *err)
{
	const char *path = batch_folder_path(folder, BATCH_MANIFEST);
	struct text_file text;

	if (is_free(path))
		return true;
	if (!destination_spares_inputs(path, folder->inputs, err))
		return false;
	if (!text_file_load(&text, path, err))
		return err->kind != ERROR_IO && refuse_foreign(path, err);
	buffer_text(&text.text);

	bool ok = manifest_list_files(text.text.data, files) || refuse_foreign(path, err);
	text_file_deinit(&text);
	return ok;
}

static bool is_symbolic_link(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/* False if it is still there. What cannot be unlinked, as a mount point cannot, is emptied. */
static bool remove_file(const struct batch_folder *folder, const char *path)
{
	struct error ignored;

	if (!destination_spares_inputs(path, folder->inputs, &ignored) ||
	    !destination_spares_profiles(path, true, &ignored))
		return false;
	if (unlink(path) == 0 || errno == ENOENT)
		return true;
	if (!is_symbolic_link(path))
		(void)!truncate(path, 0);
	return false;
}

/* That of a recording under --each. A file that is an input now stays, with the list that has it.
 */
static void remove_subfolder(const struct batch_folder *parent, const char *path)
{
	struct batch_folder folder = { .path = path, .inputs = parent->inputs };
	struct interner files = { 0 };
	struct error ignored;
	bool is_cleared = list_earlier_files(&folder, &files, &ignored);

	for (uint32_t id = 0; id < interner_count(&files); id++)
		is_cleared &= remove_file(&folder,
					  batch_folder_path(&folder, interner_string(&files, id)));
	if (is_cleared && remove_file(&folder, batch_folder_path(&folder, BATCH_MANIFEST)))
		rmdir(path);
	interner_deinit(&files);
	batch_folder_deinit(&folder);
}

/* A symbolic link is the user's way to send a report elsewhere, so it stays for now. */
static void remove_earlier_files(struct batch_folder *folder, const struct interner *files)
{
	for (uint32_t id = 0; id < interner_count(files); id++) {
		const char *name = interner_string(files, id);
		const char *path = batch_folder_path(folder, name);

		if (str_ends_with(name, "/"))
			remove_subfolder(folder, path);
		else if (is_symbolic_link(path) || !remove_file(folder, path))
			interner_add_string(&folder->own, name);
	}
}

static bool write_manifest(struct batch_folder *folder, const struct batch_result *result,
			   const string_list *files, struct error *err)
{
	struct output output;

	if (!output_open(&output, batch_folder_path(folder, BATCH_MANIFEST), err))
		return false;
	manifest_print(result, files, output.file);
	return output_commit(&output, err);
}

bool batch_folder_begin(struct batch_folder *folder, const char *command_line,
			const string_list *names, struct error *err)
{
	struct interner earlier = { 0 };
	string_list files = { 0 };
	bool ok = file_make_folder(folder->path, err) && list_earlier_files(folder, &earlier, err);

	remove_earlier_files(folder, &earlier);
	interner_deinit(&earlier);
	if (!ok)
		return false;
	array_for_each (name, names)
		if (str_ends_with(*name, "/") || is_free(batch_folder_path(folder, *name)))
			interner_add_string(&folder->own, *name);
	for (uint32_t id = 0; id < interner_count(&folder->own); id++)
		array_push(&files, interner_string(&folder->own, id));
	ok = write_manifest(folder, &(struct batch_result){ .command_line = command_line }, &files,
			    err);
	array_free(&files);
	return ok;
}

bool batch_folder_open(struct batch_folder *folder, const char *name, bool is_for_snapshot,
		       struct output *output, struct error *err)
{
	const char *path = batch_folder_path(folder, name);

	if (!destination_spares_inputs(path, folder->inputs, err))
		return false;
	if (interner_find_string(&folder->own, name) == INTERNER_ABSENT)
		return refuse_foreign(path, err);
	if (!destination_spares_profiles(path, is_for_snapshot, err))
		return false;
	output_open_lazily(output, path);
	return true;
}

bool batch_folder_commit(struct batch_folder *folder, const char *name, struct output *output,
			 struct error *err)
{
	if (!output_commit(output, err))
		return false;
	interner_add_string(&folder->written, name);
	return true;
}

bool batch_folder_end(struct batch_folder *folder, const struct batch_result *result,
		      struct error *err)
{
	string_list files = { 0 };

	for (uint32_t id = 0; id < interner_count(&folder->own); id++) {
		const char *name = interner_string(&folder->own, id);
		const char *path = batch_folder_path(folder, name);
		bool is_stale_link =
			interner_find_string(&folder->written, name) == INTERNER_ABSENT &&
			is_symbolic_link(path) && !is_free(path);

		if (!(is_stale_link && remove_file(folder, path)) && access(path, F_OK) == 0)
			array_push(&files, name);
	}

	bool ok = write_manifest(folder, result, &files, err);
	array_free(&files);
	return ok;
}
