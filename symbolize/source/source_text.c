#include "symbolize/source/source_text.h"

#include <md5.h>

#include "base/file.h"

#define CUT_MARK "..."

static bool sum_is(MD5_CTX *sum, struct source_checksum checksum)
{
	uint8_t md5[MD5_DIGEST_LENGTH];

	MD5Final(md5, sum);
	return memcmp(md5, checksum.md5, sizeof(md5)) == 0;
}

static bool matches_as_stored(const struct buffer *stored, struct source_checksum checksum)
{
	MD5_CTX sum;

	MD5Init(&sum);
	MD5Update(&sum, (const uint8_t *)stored->data, stored->size);
	return sum_is(&sum, checksum);
}

/* A checkout on another system has the same lines with other endings, or in another encoding. */
static bool matches_with_ending(const string_list *lines, const char *ending,
				struct source_checksum checksum)
{
	MD5_CTX sum;

	MD5Init(&sum);
	for (size_t i = 0; i < lines->count; i++) {
		MD5Update(&sum, (const uint8_t *)lines->items[i], strlen(lines->items[i]));

		MD5_CTX unended = sum;
		if (i + 1 == lines->count && sum_is(&unended, checksum))
			return true;
		MD5Update(&sum, (const uint8_t *)ending, strlen(ending));
	}
	return sum_is(&sum, checksum);
}

static void cut_if_long(char *line)
{
	size_t end = SOURCE_LINE_BYTES_MAX - strlen(CUT_MARK);

	if (strnlen(line, SOURCE_LINE_BYTES_MAX + 1) <= SOURCE_LINE_BYTES_MAX)
		return;
	while (end && (line[end] & 0xc0) == 0x80)
		end--;
	memcpy(line + end, CUT_MARK, sizeof(CUT_MARK));
}

bool source_text_read(struct source_text *text, const char *path, struct source_checksum checksum,
		      bool *is_other_version, struct error *err)
{
	AUTO_CLOSE int fd = file_open_regular(path, err);
	AUTO_BUFFER struct buffer stored = { 0 };

	*text = (struct source_text){ 0 };
	if (fd < 0 || !file_read_rest(fd, SOURCE_FILE_BYTES_MAX, &stored, err) ||
	    !text_file_from_memory(&text->file, buffer_text(&stored), stored.size, err))
		return false;
	for (const char *line; (line = text_file_next_line(&text->file));)
		array_push(&text->lines, line);
	*is_other_version = checksum.is_known && !matches_as_stored(&stored, checksum) &&
			    !matches_with_ending(&text->lines, "\n", checksum) &&
			    !matches_with_ending(&text->lines, "\r\n", checksum);
	array_for_each (line, &text->lines)
		cut_if_long((char *)*line);
	return true;
}

void source_text_deinit(struct source_text *text)
{
	text_file_deinit(&text->file);
	array_free(&text->lines);
}
