#include "symbolize/elf/paths.h"

#include "base/buffer.h"
#include "base/str.h"

char *path_inside(const char *root, const char *path)
{
	struct buffer joined = { 0 };
	size_t root_length = strlen(root);

	while (root_length && root[root_length - 1] == '/')
		root_length--;
	buffer_append(&joined, root, root_length);
	while (*path) {
		size_t length = strcspn(path, "/");
		if (length == 2 && str_starts_with(path, "..")) {
			while (joined.size > root_length && joined.data[--joined.size] != '/')
				continue;
		} else if (length > 1 || (length == 1 && *path != '.')) {
			buffer_putc(&joined, '/');
			buffer_append(&joined, path, length);
		}
		path += length + (path[length] == '/');
	}
	return buffer_release(&joined);
}

char *path_folder(const char *path)
{
	return mem_strndup(path, (size_t)(path_basename(path) - path));
}

char *path_undeleted(const char *path)
{
	static const char mark[] = " (deleted)";

	return mem_strndup(path, strlen(path) - (str_ends_with(path, mark) ? strlen(mark) : 0));
}

const char *path_file_name(const char *path)
{
	static const char mark[] = "/memfd:";

	return path_basename(str_starts_with(path, mark) ? path + strlen(mark) : path);
}

char *path_in_build_id_tree(const char *root, const struct build_id_text *id, const char *suffix)
{
	AUTO_FREE char *link = mem_printf(".build-id/%.2s/%s%s", id->hex, id->hex + 2, suffix);
	return path_inside(root, link);
}

static struct build_id_text format_at_size(struct build_id id, uint8_t size)
{
	id.size = size;
	return build_id_format(&id);
}

struct build_id_text padded_id(const struct build_id *id)
{
	return format_at_size(*id, BUILD_ID_MAX);
}

struct id_variants id_variants_of(const struct build_id *id)
{
	static const uint8_t usual_sizes[] = { 8, 16, BUILD_ID_MAX }; /* xxHash, MD5, SHA-1 */
	struct id_variants variants = { 0 };

	if (!id->size)
		return variants;
	variants.items[variants.count++] = build_id_format(id);
	for (size_t i = 0; i < COUNT_OF(usual_sizes); i++) {
		struct build_id cut = build_id_from_bytes(id->bytes, usual_sizes[i]);
		if (usual_sizes[i] != id->size && build_id_equal(&cut, id))
			variants.items[variants.count++] = format_at_size(*id, usual_sizes[i]);
	}
	return variants;
}
