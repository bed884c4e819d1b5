#include "reports/batch/index_page.h"

#include <ctype.h>
#include <math.h>

#include "base/str.h"
#include "reports/format/xml.h"
#include "reports/wording.h"

/* Beyond these, the page would be too long to open each report, or too wide for a column each. */
enum { OPEN_REPORTS_MAX = 12, OVERVIEW_COLUMNS_MAX = 16 };
/* With fewer, a share is uncertain by about ten points. */
enum { FEW_SAMPLES = 100 };

static const char style[] =
	":root{color-scheme:light dark;--text:#1f2328;--dim:#59636e;--back:#fff;--box:#f6f8fa;"
	"--rule:#d1d9e0;--link:#0969da;--good:#1a7f37;--doubt:#9a6700;--bad:#cf222e}\n"
	"@media (prefers-color-scheme:dark){:root{--text:#e6edf3;--dim:#9198a1;--back:#0d1117;"
	"--box:#161b22;--rule:#3d444d;--link:#4493f8;--good:#3fb950;--doubt:#d29922;--bad:#f85149}}"
	"\n"
	"body{font:14px/1.45 system-ui,sans-serif;color:var(--text);background:var(--back);"
	"max-width:1150px;margin:0 auto;padding:12px 20px 48px;overflow-wrap:anywhere}\n"
	"h1{font-size:24px;margin:12px 0 4px}h2{font-size:17px;margin:28px 0 8px}p{margin:6px 0}\n"
	"a{color:var(--link);text-decoration:none}a:hover{text-decoration:underline}\n"
	"code,pre{font:12px/1.4 ui-monospace,monospace}code,.dim,th{color:var(--dim)}\n"
	"pre{background:var(--box);padding:10px;border-radius:6px;overflow-x:auto;margin:8px 0}\n"
	".wide{overflow-x:auto}table{border-collapse:collapse}\n"
	"th,td{text-align:left;vertical-align:top;padding:6px 14px 6px 0;white-space:nowrap;"
	"border-bottom:1px solid var(--rule)}th{font-weight:500}\n"
	".number{text-align:right;font-variant-numeric:tabular-nums}\n"
	"td.notes{white-space:normal;width:100%;min-width:22em}td.notes>div+div{margin-top:5px}\n"
	".good{color:var(--good)}.doubt{color:var(--doubt)}.bad{color:var(--bad)}\n"
	"details{border-bottom:1px solid var(--rule)}details>div{padding:0 0 8px 16px}\n"
	"summary{cursor:pointer;padding:6px 0}summary>*{display:inline-block;margin-right:14px}\n"
	"summary>b{min-width:6em}summary>.name,summary>a{min-width:12em}\n";

struct index_page {
	const struct batch_result *result;
	FILE *out;
};

static void put_text(const struct index_page *page, const char *before, const char *text,
		     const char *after)
{
	AUTO_FREE char *escaped = xml_escape(text);

	fprintf(page->out, "%s%s%s", before, escaped, after);
}

static void put_url_part(const struct index_page *page, const char *name)
{
	for (const unsigned char *at = (const unsigned char *)name; *at; at++)
		fprintf(page->out,
			(*at < 0x80 && isalnum(*at)) || strchr("-._", *at) ? "%c" : "%%%02X", *at);
}

/* `part` is NULL for a file beside the page. */
static void put_link(const struct index_page *page, const struct batch_part *part, const char *file,
		     const char *text)
{
	fputs("<a href=\"", page->out);
	if (part && page->result->has_subfolders) {
		put_url_part(page, part->name);
		fputc('/', page->out);
	}
	put_url_part(page, file);
	put_text(page, "\">", text, "</a>");
}

static const char *class_of(enum line_status status)
{
	return status == LINE_OK ? "good" : status == LINE_EMPTY ? "doubt" : "bad";
}

static void put_status_counts(const struct index_page *page)
{
	const struct batch_result *result = page->result;
	size_t counts[LINE_ERROR + 1] = { 0 };
	const char *separator = "";

	for (size_t i = 0; i < result->part_count; i++)
		array_for_each (line, &result->parts[i].lines)
			counts[line->status]++;
	for (enum line_status status = LINE_OK; status <= LINE_ERROR; status++) {
		if (!counts[status])
			continue;
		fprintf(page->out, "%s<b class=\"%s\">%zu %s</b>", separator, class_of(status),
			counts[status], line_status_word(status));
		separator = ", ";
	}
}

static void put_heading(const struct index_page *page)
{
	static const char *const own_files[] = { BATCH_SUMMARY_CSV, BATCH_SUMMARY_MARKDOWN,
						 BATCH_MANIFEST };
	const struct batch_result *result = page->result;
	struct tm utc;
	char when[sizeof("2026-12-31 23:59:59 UTC")] = "";

	if (gmtime_r(&result->started, &utc))
		strftime(when, sizeof(when), "%F %T UTC", &utc);
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" "
	      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
	      page->out);
	put_text(page, "<title>", result->title, "</title>\n");
	fprintf(page->out, "<style>\n%s</style>\n", style);
	put_text(page, "<h1>", result->title, "</h1>\n");
	fprintf(page->out, "<p>Ran at <time>%s</time>. Reports: ", when);
	put_status_counts(page);
	put_text(page, ".</p>\n<p><code>", result->command_line, "</code></p>\n<p>");
	for (size_t i = 0; i < COUNT_OF(own_files); i++) {
		fputs(i ? " · " : "", page->out);
		put_link(page, NULL, own_files[i], own_files[i]);
	}
	array_for_each (file, &result->joined_files) {
		fputs(file == result->joined_files.items ? "</p>\n<p>Over all recordings: " : " · ",
		      page->out);
		put_link(page, NULL, *file, *file);
	}
	fputs("</p>\n", page->out);
}

static const char *verdict_on(const struct batch_input *input)
{
	if (input->error)
		return "<b class=\"bad\">unreadable</b>";
	if (!input->was_read)
		return "<b class=\"dim\">not read</b>";
	if (warnings_first_damage(&input->warnings))
		return "<b class=\"bad\">damaged</b>";
	if (!input->samples)
		return "<b class=\"bad\">no samples</b>";
	if (input->samples < FEW_SAMPLES && !input->lacks_sample_counts)
		return "<b class=\"doubt\">few samples</b>";
	return input->warnings.list.count ? "<b class=\"doubt\">has gaps</b>" :
					    "<b class=\"good\">no warnings</b>";
}

static void put_notes(const struct index_page *page, const struct batch_input *input)
{
	/* Half of the 95% interval of a share is widest at 50%: 1.96 × 50 / √n points. */
	const double widest_margin = 98;

	fputs("<td class=\"notes\">", page->out);
	if (input->error)
		put_text(page, "<div class=\"bad\">", input->error, "</div>");
	array_for_each (warning, &input->warnings.list) {
		AUTO_FREE char *message = warning_message(warning);

		put_text(page, "<div>", message, "</div>");
	}
	if (input->samples && input->lacks_sample_counts)
		fputs("<div class=\"dim\">Its counts may not be samples, so its noise is "
		      "unknown.</div>",
		      page->out);
	else if (input->samples)
		fprintf(page->out,
			"<div class=\"dim\">Sampling noise in a share of the whole: up to ±%.2g "
			"points.</div>",
			widest_margin / sqrt((double)input->samples));
	fputs("</td>", page->out);
}

static void put_part_link(const struct index_page *page, const struct batch_part *part,
			  const char *text)
{
	fprintf(page->out, "<a href=\"#r%td\">", part - page->result->parts);
	put_text(page, "", text, "</a>");
}

static void put_input(const struct index_page *page, const struct batch_part *part,
		      const struct batch_input *input)
{
	enum { EVENTS_SHOWN = 4 };

	fputs("<tr><td>", page->out);
	if (page->result->has_subfolders)
		put_part_link(page, part, part->name);
	else
		put_text(page, "", profile_title(input->path), "");
	fprintf(page->out,
		"</td><td>%s</td><td class=\"number\">%s</td><td class=\"number\">%s</td><td>",
		verdict_on(input), input->was_read ? units_count(input->samples).text : "",
		input->duration ? units_duration(input->duration).text : "");
	for (size_t i = 0; i < MIN(input->events.count, (size_t)EVENTS_SHOWN); i++)
		put_text(page, "<div>", input->events.items[i], "</div>");
	fputs(input->events.count > EVENTS_SHOWN ? "…</td>" : "</td>", page->out);
	put_notes(page, input);
	fputs("</tr>\n", page->out);
}

static void put_recordings(const struct index_page *page)
{
	const struct batch_result *result = page->result;

	fprintf(page->out,
		"<h2>%s</h2>\n<div class=\"wide\"><table>\n<tr><th>Recording</th><th>Trust</th>"
		"<th class=\"number\">Samples</th><th class=\"number\">Length</th><th>Events</th>"
		"<th>Notes</th></tr>\n",
		result->parts->inputs.count > 1 ? "Recordings, summed" : "Recordings");
	for (size_t i = 0; i < result->part_count; i++)
		array_for_each (input, &result->parts[i].inputs)
			put_input(page, &result->parts[i], input);
	fputs("</table></div>\n", page->out);
}

static void put_overview_cell(const struct index_page *page, const struct batch_part *part,
			      const struct line_result *line)
{
	AUTO_FREE char *text = line->status == LINE_OK && line->has_matched ?
				       mem_printf("%.2f%%", line->matched_percent) :
				       mem_strdup(line_status_word(line->status));

	fprintf(page->out, "<td class=\"number %s\">", class_of(line->status));
	if (line->status == LINE_OK)
		put_link(page, part, line->file, text);
	else
		put_text(page, "", text, "");
	fputs("</td>", page->out);
}

/* A row for each recording, and a column for each report. */
static void put_overview(const struct index_page *page)
{
	const struct batch_result *result = page->result;

	fputs("<h2>Matched share, or status</h2>\n<div "
	      "class=\"wide\"><table>\n<tr><th>Recording</th>",
	      page->out);
	array_for_each (line, &result->parts->lines)
		put_text(page, "<th class=\"number\">", line->name, "</th>");
	fputs("</tr>\n", page->out);
	for (const struct batch_part *part = result->parts;
	     part < result->parts + result->part_count; part++) {
		fputs("<tr><td>", page->out);
		put_part_link(page, part, part->name);
		fputs("</td>", page->out);
		array_for_each (line, &part->lines)
			put_overview_cell(page, part, line);
		fputs("</tr>\n", page->out);
	}
	fputs("</table></div>\n", page->out);
}

static void put_figures(const struct index_page *page, const struct line_result *line)
{
	if (line->has_matched) {
		fprintf(page->out, "<span>%.2f%%: ", line->matched_percent);
		put_text(page, "", units_cost(line->matched, line->unit).text, " of ");
	}
	if (line->event)
		put_text(page, line->has_matched ? "" : "<span>",
			 units_cost(line->total, line->unit).text, "</span>");
	if (line->warnings.count)
		fprintf(page->out, "<span class=\"doubt\">%zu warning%s</span>",
			line->warnings.count, plural(line->warnings.count));
}

static void put_report(const struct index_page *page, const struct batch_part *part,
		       const struct line_result *line, bool is_open)
{
	fprintf(page->out, "<details%s><summary><b class=\"%s\">%s</b>", is_open ? " open" : "",
		class_of(line->status), line_status_word(line->status));
	put_text(page, "<span class=\"name\">", line->name, "</span>");
	if (line->file)
		put_link(page, part, line->file, line->file);
	put_figures(page, line);
	put_text(page, "</summary>\n<div><code>", line->command, "</code>\n");
	if (line->error)
		put_text(page, "<p class=\"bad\">", line->error, "</p>\n");
	array_for_each (warning, &line->warnings)
		put_text(page, "<p class=\"doubt\">", *warning, "</p>\n");
	if (line->first_rows && *line->first_rows)
		put_text(page, "<pre>", line->first_rows, "</pre>\n");
	fputs("</div></details>\n", page->out);
}

static void put_part(const struct index_page *page, const struct batch_part *part)
{
	const struct batch_result *result = page->result;
	bool opens_all = result->part_count * part->lines.count <= OPEN_REPORTS_MAX;

	fprintf(page->out, "<h2 id=\"r%td\">", part - result->parts);
	if (result->has_subfolders && part->index_file)
		put_link(page, part, part->index_file, part->name);
	else
		put_text(page, "", result->has_subfolders ? part->name : "Reports", "");
	if (result->has_subfolders)
		put_text(page, " <code>", profile_title(part->inputs.items->path), "</code>");
	fputs("</h2>\n", page->out);
	array_for_each (line, &part->lines)
		put_report(page, part, line,
			   opens_all || (line->status != LINE_OK && !part->inputs.items->error));
}

void index_page_print(const struct batch_result *result, FILE *out)
{
	struct index_page page = { .result = result, .out = out };

	put_heading(&page);
	put_recordings(&page);
	if (result->has_subfolders && result->parts->lines.count <= OVERVIEW_COLUMNS_MAX)
		put_overview(&page);
	for (size_t i = 0; i < result->part_count; i++)
		put_part(&page, &result->parts[i]);
	fputs("</html>\n", out);
}
