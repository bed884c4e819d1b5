#include "base/text/text_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/numbers.h"
#include "base/str.h"
#include "base/text/utf8.h"

/* How much of a file tells its encoding, and whether it is text at all. */
enum { HEAD_BYTES = 4096 };

static const char utf8_bom[] = "\xef\xbb\xbf";

enum encoding { ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE };

static bool has_prefix(const void *bytes, size_t size, const char *prefix, size_t prefix_size)
{
	return size >= prefix_size && memcmp(bytes, prefix, prefix_size) == 0;
}

static bool is_ascii_text(uint8_t byte)
{
	return (byte >= ' ' && byte <= '~') || byte == '\t' || byte == '\n' || byte == '\r';
}

/* Without a BOM, UTF-16 shows in its ASCII characters, each of which has a zero byte beside it. */
static enum encoding detect_encoding(const uint8_t *bytes, size_t size)
{
	if (has_prefix(bytes, size, "\xff\xfe", 2))
		return ENCODING_UTF16_LE;
	if (has_prefix(bytes, size, "\xfe\xff", 2))
		return ENCODING_UTF16_BE;

	size_t units = MIN(size, (size_t)HEAD_BYTES) / 2;
	size_t little = 0;
	size_t big = 0;
	for (size_t i = 0; i < units; i++) {
		little += is_ascii_text(bytes[2 * i]) && !bytes[2 * i + 1];
		big += !bytes[2 * i] && is_ascii_text(bytes[2 * i + 1]);
	}
	if (MAX(little, big) <= units / 4)
		return ENCODING_BYTES;
	return little >= big ? ENCODING_UTF16_LE : ENCODING_UTF16_BE;
}

static bool is_low_surrogate(uint32_t unit)
{
	return (unit & 0xfc00) == 0xdc00;
}

/* Written out because iconv loads its converters at run time, which a static binary cannot do. */
static void append_utf16(struct buffer *into, struct cursor units)
{
	while (cursor_left(&units) >= 2) {
		uint32_t code = cursor_u16(&units);
		struct cursor after_pair = units;
		uint32_t low = cursor_u16(&after_pair);

		if ((code & 0xfc00) == 0xd800 && is_low_surrogate(low)) {
			code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
			units = after_pair;
		}
		utf8_append_code(into, code);
	}
}

static bool check_encoding(const uint8_t *bytes, size_t size, enum encoding encoding,
			   struct error *err)
{
	if (has_prefix(bytes, size, "\xff\xfe\0\0", 4) ||
	    has_prefix(bytes, size, "\0\0\xfe\xff", 4))
		return error_set(err, ERROR_UNSUPPORTED, "UTF-32 is not read; save it as UTF-8");

	const uint8_t *end = bytes + size;
	const uint8_t *nul = encoding == ENCODING_BYTES ? memchr(bytes, 0, size) : NULL;
	for (const uint8_t *at = bytes; encoding != ENCODING_BYTES && !nul && end - at >= 2;
	     at += 2)
		nul = load_u16(at, false) ? NULL : at;
	if (nul)
		return error_set(err, ERROR_UNSUPPORTED,
				 "not a text file: it has a NUL at byte %td", nul - bytes);
	if (encoding != ENCODING_BYTES && size % 2)
		return error_set(err, ERROR_CORRUPT,
				 "UTF-16 text ends in the middle of a character");
	return true;
}

/* Turns the stored bytes in file->text into UTF-8. */
static bool decode(struct text_file *file, struct error *err)
{
	struct buffer *text = &file->text;
	const uint8_t *bytes = (const uint8_t *)buffer_text(text);
	enum encoding encoding = detect_encoding(bytes, text->size);

	if (!check_encoding(bytes, text->size, encoding, err))
		return false;
	if (encoding != ENCODING_BYTES) {
		AUTO_BUFFER struct buffer stored = *text;
		bool swap = (encoding == ENCODING_UTF16_BE) != HOST_IS_BIG_ENDIAN;
		*text = (struct buffer){ 0 };
		append_utf16(text, cursor_over(stored.data, stored.size, swap));
	}
	if (str_starts_with(buffer_text(text), utf8_bom)) {
		text->size -= strlen(utf8_bom);
		memmove(text->data, text->data + strlen(utf8_bom), text->size + 1);
	}
	return true;
}

static bool refuse_size(struct error *err)
{
	return error_set(err, ERROR_UNSUPPORTED, "larger than the limit of %d MiB for a text file",
			 TEXT_FILE_MAX_BYTES >> 20);
}

/* Looks at the head first, so that a recording given by mistake is refused without being read. */
static bool read_stored(const char *path, struct buffer *into, struct error *err)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (fd < 0)
		return error_errno(err, "cannot open");

	uint8_t head[HEAD_BYTES];
	ssize_t got = file_read(fd, head, sizeof(head), err);
	if (got < 0 || !check_encoding(head, (size_t)got, detect_encoding(head, (size_t)got), err))
		return false;
	buffer_append(into, head, (size_t)got);
	if (got < HEAD_BYTES)
		return true;

	struct stat status;
	if (fstat(fd, &status) == 0 && status.st_size > TEXT_FILE_MAX_BYTES)
		return refuse_size(err);
	if (file_read_rest(fd, TEXT_FILE_MAX_BYTES - HEAD_BYTES, into, err))
		return true;
	return into->size > TEXT_FILE_MAX_BYTES && refuse_size(err);
}

bool text_file_load(struct text_file *file, const char *path, struct error *err)
{
	*file = (struct text_file){ 0 };
	if (read_stored(path, &file->text, err) && decode(file, err))
		return true;
	text_file_deinit(file);
	return error_wrap(err, "%s", path);
}

bool text_file_from_memory(struct text_file *file, const void *bytes, size_t size,
			   struct error *err)
{
	*file = (struct text_file){ 0 };
	if (size > TEXT_FILE_MAX_BYTES)
		return refuse_size(err);
	buffer_append(&file->text, bytes, size);
	if (decode(file, err))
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
	/* Joining two files leaves the BOM of the second at the start of a line. */
	return has_prefix(line, (size_t)(end - line), utf8_bom, strlen(utf8_bom)) ?
		       line + strlen(utf8_bom) :
		       line;
}
