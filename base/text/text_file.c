#include "base/text/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistr.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/numbers.h"
#include "base/str.h"

enum { BOM = 0xfeff, READ_STEP = 64 << 10 };

bool text_is_utf16(const void *bytes, size_t size)
{
	return size >= 2 && (load_u16(bytes, false) == BOM || load_u16(bytes, true) == BOM);
}

/* iconv would not do: it loads its converters at run time, which a static binary cannot. */
static bool convert_utf16(struct buffer *text, struct error *err)
{
	uint16_t *units = (uint16_t *)text->data;
	size_t count = text->size / 2;
	size_t size;

	if (units[0] != BOM)
		for (size_t i = 0; i < count; i++)
			units[i] = bswap_16(units[i]);

	char *utf8 = text->size % 2 ? NULL : (char *)u16_to_u8(units, count, NULL, &size);
	if (!utf8 && !(text->size % 2) && errno == ENOMEM)
		mem_exhausted();
	if (!utf8)
		return error_set(err, ERROR_CORRUPT, "UTF-16 text has half of a character");
	buffer_deinit(text);
	*text = (struct buffer){ .data = utf8, .size = size, .capacity = size };
	return true;
}

static bool decode(struct buffer *text, struct error *err)
{
	if (text_is_utf16(text->data, text->size) && !convert_utf16(text, err))
		return false;
	return strlen(buffer_text(text)) == text->size ||
	       error_set(err, ERROR_UNSUPPORTED,
			 "not a text file: it has a NUL; " TEXT_FILE_REMEDY);
}

static bool check_size(uint64_t size, struct error *err)
{
	return size <= TEXT_FILE_MAX_BYTES ||
	       error_set(err, ERROR_UNSUPPORTED, "larger than the limit of %d MiB for a text file",
			 TEXT_FILE_MAX_BYTES >> 20);
}

/* Stops at a NUL, so that a recording given by mistake is refused without being read whole. */
static bool read_stored(const char *path, struct buffer *into, struct error *err)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		return error_errno(err, "cannot open");
	for (;;) {
		char *chunk = buffer_reserve(into, READ_STEP);
		ssize_t got = file_read(fd, chunk, READ_STEP, err);

		if (got < 0)
			return false;
		into->size += (size_t)got;
		if (got < READ_STEP ||
		    (!text_is_utf16(into->data, into->size) && memchr(chunk, 0, READ_STEP)))
			return true;
		if (!check_size(MAX(into->size, (uint64_t)status.st_size), err))
			return false;
	}
}

bool text_file_load(struct text_file *file, const char *path, struct error *err)
{
	*file = (struct text_file){ 0 };
	if (read_stored(path, &file->text, err) && decode(&file->text, err))
		return true;
	text_file_deinit(file);
	return error_wrap(err, "%s", path);
}

bool text_file_from_memory(struct text_file *file, const void *bytes, size_t size,
			   struct error *err)
{
	*file = (struct text_file){ 0 };
	if (!check_size(size, err))
		return false;
	buffer_append(&file->text, bytes, size);
	if (decode(&file->text, err))
		return true;
	text_file_deinit(file);
	return false;
}

void text_file_deinit(struct text_file *file)
{
	buffer_deinit(&file->text);
	*file = (struct text_file){ 0 };
}

char *text_file_next_line(struct text_file *file)
{
	if (file->position >= file->text.size)
		return NULL;

	char *line = file->text.data + file->position;
	char *end = line + strcspn(line, "\r\n");
	file->position += (size_t)(end - line) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
	file->position = MIN(file->position, file->text.size);
	file->line_number++;
	*end = '\0';
	/* Files that were joined have a byte order mark on later lines too. */
	return str_starts_with(line, "\ufeff") ? line + strlen("\ufeff") : line;
}
