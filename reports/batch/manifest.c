#include "reports/batch/manifest.h"

#include <elfutils/libdwfl.h>
#include <zlib.h>
#include <zstd.h>

#include "base/str.h"

#define INDENT "  "
#define BEFORE_FILE "  # "

static void print_input(const struct view *view, const struct batch_input *input)
{
	const char *previous = NULL;

	view_blank_line(view);
	if (!input->was_read) {
		view_line(view, "Input: %s", profile_title(input->path));
		view_line(view, "  Not read%s%s", input->error ? ": " : "",
			  input->error ? input->error : "");
		return;
	}
	array_for_each (line, &input->facts)
		view_line(view, "%s", *line);
	view_line(view, "  Build ids:%s", input->build_ids.count ? "" : " none recorded");
	array_for_each (line, &input->build_ids) {
		if (*line != previous)
			view_line(view, "    %s", *line);
		previous = *line;
	}
}

static void print_reports(const struct view *view, const struct batch_result *result)
{
	const struct batch_part *part = result->parts;

	view_blank_line(view);
	view_line(view, "Reports:");
	array_for_each (line, &part->lines) {
		if (result->has_subfolders)
			view_line(view, INDENT "%s: %s", line->name, line->command);
		else
			view_line(view, INDENT "%s: %s" BEFORE_FILE "%s", line->name, line->command,
				  line->file ? line->file : "failed");
	}
}

void manifest_print(const struct batch_result *result, const string_list *files, FILE *out)
{
	const struct view *view = &(struct view){ .out = out, .format = FORMAT_TEXT };

	view_line(view, "Command: %s", result->command_line);
	view_line(view, "Versions: %s, elfutils %s, zlib %s, zstd %s", PACKAGE_STRING,
		  dwfl_version(NULL), zlibVersion(), ZSTD_versionString());
	for (size_t i = 0; i < result->part_count; i++)
		array_for_each (input, &result->parts[i].inputs)
			print_input(view, input);
	if (result->part_count)
		print_reports(view, result);
	else
		view_line(view, "The batch has not finished.");
	view_blank_line(view);
	view_line(view, "Files:");
	array_for_each (file, files)
		view_line(view, INDENT "%s", *file);
}

/* A manifest is input like any other, and must not lead out of its folder. */
static void add_file(struct interner *files, const char *name)
{
	size_t length = strcspn(name, "/");

	if (strspn(name, ".") < length && (!name[length] || !name[length + 1]))
		interner_add_string(files, name);
}

/* Version 0.1 has no list, but names each report's file after its command. */
static void add_file_of_report(struct interner *files, const char *line)
{
	const char *name = NULL;

	for (const char *at = line; (at = strstr(at, BEFORE_FILE)); at++)
		name = at + strlen(BEFORE_FILE);
	if (name && !str_equal(name, "failed"))
		add_file(files, name);
}

bool manifest_list_files(char *text, struct interner *files)
{
	bool has_list = strstr(text, "\nFiles:\n") || strstr(text, "\nFiles:\r\n");
	bool is_in_section = false;
	char *state;

	if (!str_starts_with(text, "Command: perfsift batch"))
		return false;
	for (char *line = strtok_r(text, "\r\n", &state); line;
	     line = strtok_r(NULL, "\r\n", &state)) {
		if (!str_starts_with(line, INDENT))
			is_in_section = str_equal(line, has_list ? "Files:" : "Reports:");
		else if (is_in_section)
			(has_list ? add_file : add_file_of_report)(files, line + strlen(INDENT));
	}
	if (!has_list) {
		add_file(files, BATCH_SUMMARY_CSV);
		add_file(files, BATCH_SUMMARY_MARKDOWN);
	}
	return true;
}
