#include "reports/batch/first_rows.h"

#include "base/file.h"

enum { LINES_SHOWN = 14, LINE_BYTES_SHOWN = 400, BYTES_KEPT = 32 << 10, PAGE_COLUMNS = 130 };

static ssize_t keep_start(void *state, const char *bytes, size_t size)
{
	struct buffer *start = state;

	buffer_append(start, bytes, MIN(size, BYTES_KEPT - start->size));
	return (ssize_t)size;
}

/* CSV and JSON are for programs, so the report is printed once more, for people. */
static void print_as_text(struct report *report, struct buffer *start)
{
	report->view.out = fopencookie(start, "w", (cookie_io_functions_t){ .write = keep_start });
	if (!report->view.out)
		mem_exhausted();
	report->view.format = FORMAT_TEXT;
	report->view.width = PAGE_COLUMNS;
	report->view.color = false;
	report->ops->print(report);
	fclose(report->view.out);
	report->view.out = NULL;
}

static void read_start(const char *path, struct buffer *start)
{
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular(path, &ignored);
	ssize_t got =
		fd < 0 ? 0 : file_read(fd, buffer_reserve(start, BYTES_KEPT), BYTES_KEPT, &ignored);

	start->size = got < 0 ? 0 : (size_t)got;
}

char *first_rows_of(struct report *report, const char *path)
{
	AUTO_BUFFER struct buffer start = { 0 };
	struct buffer shown = { 0 };
	bool prints_as_it_reads =
		projection_needs_time_order(&report->query.projection) || !report->ops->print;

	if (prints_as_it_reads || (report->view.format == FORMAT_TEXT && !report->view.color))
		read_start(path, &start);
	else
		print_as_text(report, &start);

	const char *line = buffer_text(&start);
	for (size_t count = 0; *line && count < LINES_SHOWN; count++) {
		size_t length = strcspn(line, "\n");
		size_t kept = MIN(length, (size_t)LINE_BYTES_SHOWN);

		/* Not inside a character. */
		while (kept && kept < length && ((unsigned char)line[kept] & 0xc0) == 0x80)
			kept--;
		buffer_printf(&shown, "%.*s%s\n", (int)kept, line, kept < length ? "…" : "");
		line += length + (line[length] == '\n');
	}
	buffer_puts(&shown, *line ? "…" : "");
	return buffer_release(&shown);
}
