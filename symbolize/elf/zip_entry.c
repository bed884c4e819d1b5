#include "symbolize/elf/zip_entry.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <unzip.h>

#include "base/file.h"
#include "base/shortage.h"

enum { CASE_SENSITIVE = 1, METHOD_STORED = 0, FLAG_ENCRYPTED = 1, INFLATE_STEP = 256 << 10 };

char *zip_path_split(const char *path, const char **entry)
{
	const char *separator = strstr(path, "!/");

	if (!separator)
		return NULL;
	*entry = separator + 2;
	return mem_strndup(path, (size_t)(separator - path));
}

/* Hands minizip the descriptor that is known to be a regular file's, rather than a path. */
static voidpf open_descriptor(voidpf opaque, const void *fd, int mode)
{
	(void)opaque;
	(void)mode;
	int copy = dup(*(const int *)fd);
	FILE *stream = copy < 0 ? NULL : fdopen(copy, "rb");
	if (!stream) {
		shortage_note(errno, "an archive");
		file_close_at(&copy);
	}
	return stream;
}

static unzFile open_archive(int fd)
{
	zlib_filefunc64_def functions;

	fill_fopen64_filefunc(&functions);
	functions.zopen64_file = open_descriptor;
	return unzOpen2_64(&fd, &functions);
}

/* The declared size may be false, so the buffer grows only as data is unpacked. */
static bool unpack_current(unzFile zip, uint64_t size, struct file_image *image, struct error *err)
{
	AUTO_BUFFER struct buffer bytes = { 0 };
	int got;

	if (size > MAX_UNPACKED_SIZE)
		return error_set(err, ERROR_UNSUPPORTED,
				 "the entry unpacks to more than the limit of %zu bytes",
				 MAX_UNPACKED_SIZE);
	while ((got = unzReadCurrentFile(zip, buffer_reserve(&bytes, INFLATE_STEP), INFLATE_STEP)) >
	       0)
		bytes.size += (size_t)got;
	if (got < 0 || bytes.size != size || unzCloseCurrentFile(zip) != UNZ_OK)
		return error_set(err, ERROR_CORRUPT, "the entry's data is damaged");
	*image = file_image_from_buffer(&bytes);
	return true;
}

static bool load_entry(unzFile zip, int fd, const char *entry, struct file_image *image,
		       struct error *err)
{
	unz_file_info64 info;

	if (unzLocateFile(zip, entry, CASE_SENSITIVE) != UNZ_OK)
		return error_set(err, ERROR_IO, "the archive has no entry %s", entry);
	if (unzGetCurrentFileInfo64(zip, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK ||
	    (info.flag & FLAG_ENCRYPTED) || unzOpenCurrentFile(zip) != UNZ_OK)
		return error_set(err, ERROR_CORRUPT,
				 "the entry is damaged, encrypted or packed in an unknown way");

	/* Readers may count on the alignment that the start of a file has. */
	uint64_t offset = unzGetCurrentFileZStreamPos64(zip);
	if (info.compression_method == METHOD_STORED && offset % sizeof(uint64_t) == 0)
		return file_image_map(image, fd, entry, offset, info.uncompressed_size, err);
	return unpack_current(zip, info.uncompressed_size, image, err);
}

bool zip_entry_open(struct file_image *image, const char *archive, const char *entry,
		    struct error *err)
{
	AUTO_CLOSE int fd = file_open_regular(archive, err);

	*image = (struct file_image){ 0 };
	if (fd < 0)
		return false;
	unzFile zip = open_archive(fd);
	if (!zip)
		return error_set(err, ERROR_CORRUPT, "not a zip archive");
	bool loaded = load_entry(zip, fd, entry, image, err);
	unzClose(zip);
	return loaded;
}

bool zip_entry_or_file_open(struct file_image *image, const char *path, struct error *err)
{
	const char *entry;
	AUTO_FREE char *archive = zip_path_split(path, &entry);

	if (archive && access(path, F_OK) != 0)
		return zip_entry_open(image, archive, entry, err);
	return file_image_open(image, path, err);
}
