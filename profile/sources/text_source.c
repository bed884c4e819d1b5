#include "profile/sources/text_source.h"

#include "base/str.h"
#include "profile/sources/folded_line.h"
#include "profile/sources/folded_source.h"
#include "profile/sources/script/script_line.h"
#include "profile/sources/script/script_source.h"

/* Titles, and perf's own warnings, may stand above the first sample. */
enum { LINES_TRIED = 32 };

static bool is_stack_with_callers(char *line)
{
	struct folded_line folded;

	return strchr(line, ';') && folded_line_parse(line, &folded) == FOLDED_STACK;
}

/* A tracepoint's line may end in a number as a stack does, so perf's forms are tried first. */
static bool starts_like_script(const char *text)
{
	for (size_t tried = 0; *text && tried < LINES_TRIED; text += strspn(text, "\r\n")) {
		size_t length = strcspn(text, "\r\n");
		AUTO_FREE char *line = mem_strndup(text, length);

		/* Folded text may have perf's header as well. */
		if (line[0] != '#' && script_line_is_typical(line))
			return true;
		if (line[0] != '#' && is_stack_with_callers(line))
			return false;
		tried += *text != '#';
		text += length;
	}
	return false;
}

static struct profile *open_text(struct input *input, const char *file,
				 const struct context *context, struct error *err)
{
	struct line_stream lines;
	struct profile *profile = NULL;
	const char *start =
		line_stream_init(&lines, input, err) ? line_stream_start(&lines, err) : NULL;

	(void)file;
	if (start && !starts_like_script(start))
		return folded_open(&lines, context, err);
	if (start)
		profile = script_open(&lines, context, err);
	else if (err->kind != ERROR_IO)
		error_add_context(err, "not a recording, nor folded stacks");
	line_stream_deinit(&lines);
	return profile;
}

static bool recognizes(const uint8_t *head, size_t size)
{
	bool is_cut_recording = size < strlen("PERFILE2") && memcmp(head, "PERFILE2", size) == 0;
	return !is_cut_recording && line_stream_recognizes(head, size);
}

const struct source_kind text_source_kind = { .recognizes = recognizes, .open = open_text };
