#include "symbolize/build_paths.h"

#include "base/lock.h"
#include "base/str.h"

/* Without recorded ids, only files of one name are compared, since each has to be opened. */
enum { MAX_COMPARED = 64 };

typedef ARRAY(const struct recorded_binary *) recorded_binaries;

struct build_paths {
	pthread_mutex_t lock;
	size_t listed; /* how many binaries of the catalog have been seen */
	struct interner names;
	ARRAY(recorded_binaries) by_name; /* the first MAX_COMPARED files of each base name */
};

struct build_paths *build_paths_create(void)
{
	struct build_paths *paths = mem_zeroed(1, sizeof(*paths));

	pthread_mutex_init(&paths->lock, NULL);
	return paths;
}

static void list_by_name(struct build_paths *paths, const struct recorded_binary *binary)
{
	uint32_t name = interner_add_string(&paths->names, path_basename(binary->path));

	array_extend(&paths->by_name, (size_t)name + 1);
	if (paths->by_name.items[name].count < MAX_COMPARED)
		array_push(&paths->by_name.items[name], binary);
}

static void list_binaries(struct symbolizer *symbolizer, size_t count)
{
	struct build_paths *paths = symbolizer->build_paths;
	struct catalog *catalog = &symbolizer->header->catalog;
	const struct recorded_binary *binary;
	LOCK_UNTIL_RETURN(&paths->lock);

	for (; paths->listed < count && (binary = catalog_binary_at(catalog, paths->listed));
	     paths->listed++) {
		struct build_id id = catalog_build_id(catalog, binary);

		if (id.size)
			frame_table_path_of_build(symbolizer->frames, build_id_format(&id).hex,
						  binary->path);
		if (binary->kind == BINARY_FILE)
			list_by_name(paths, binary);
	}
}

void build_paths_finish(struct symbolizer *symbolizer)
{
	struct build_paths *paths = symbolizer->build_paths;

	list_binaries(symbolizer, SIZE_MAX);
	array_for_each (binaries, &paths->by_name)
		array_free(binaries);
	array_free(&paths->by_name);
	interner_deinit(&paths->names);
	pthread_mutex_destroy(&paths->lock);
	free(paths);
}

/* The nth file with the image's base name, if it was mapped before the image; or NULL. */
static struct image *earlier_file_of_name(struct image *image, size_t n)
{
	struct build_paths *paths = image->symbolizer->build_paths;
	LOCK_UNTIL_RETURN(&paths->lock);
	uint32_t name = interner_find_string(&paths->names, path_basename(image->binary->path));
	const recorded_binaries *binaries = &paths->by_name.items[name];

	if (n >= binaries->count || binaries->items[n]->index >= image->binary->index)
		return NULL;
	return symbolizer_image(image->symbolizer, binaries->items[n]);
}

/* The recorded id, or else that of the file that was found. Of size 0 without either. */
static struct build_id id_of_build(struct image *image)
{
	if (image->build_id.size || image->embedded)
		return image->build_id;

	const struct binary_files *files = image_files(image);
	const struct elf_file *file = files->runtime ? files->runtime : files->symbols;
	return file ? *elf_file_build_id(file) : image->build_id;
}

static const char *path_without_recorded_id(struct image *image)
{
	struct build_id id = id_of_build(image);
	struct image *other;

	if (!id.size)
		return image->shown_path;
	for (size_t n = 0; (other = earlier_file_of_name(image, n)); n++) {
		struct build_id other_id = id_of_build(other);

		if (build_id_equal(&id, &other_id))
			return image_build_path(other);
	}

	AUTO_FREE char *build =
		mem_printf("%s/%s", build_id_format(&id).hex, path_basename(image->binary->path));
	return frame_table_path_of_build(image->symbolizer->frames, build, image->shown_path);
}

static const char *find_build_path(struct image *image)
{
	list_binaries(image->symbolizer, (size_t)image->binary->index + 1);
	if (image->build_id.size)
		return frame_table_path_of_build(image->symbolizer->frames,
						 image->build_id_text.hex, image->shown_path);
	return image->binary->kind == BINARY_FILE ? path_without_recorded_id(image) :
						    image->shown_path;
}

const char *image_build_path(struct image *image)
{
	if (once_begin(&image->build_path_once)) {
		image->build_path = find_build_path(image);
		once_end(&image->build_path_once);
	}
	return image->build_path;
}
