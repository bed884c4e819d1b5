#include "reports/annotate/annotate_page.h"

#include <inttypes.h>
#include <math.h>

#include "reports/annotate/annotate_words.h"
#include "reports/format/capture.h"
#include "reports/format/xml.h"
#include "reports/wording.h"

static const char style[] =
	":root{color-scheme:light dark;--paper:#fff;--panel:#f6f8fa;--ink:#1f2328;--faint:#59636e;"
	"--line:#d1d9e0;--accent:#0969da;--caution:#8a5a00;--heat:255 110 40}\n"
	"@media(prefers-color-scheme:dark){:root{--paper:#14171c;--panel:#1e232b;--ink:#eef1f5;"
	"--faint:#a9b2bd;--line:#3a424d;--accent:#79b8ff;--caution:#e3b341;--heat:200 70 20}}\n"
	"body{margin:0 auto;max-width:90rem;padding:1rem 1.5rem 3rem;background:var(--paper);"
	"color:var(--ink);font:15px/1.5 system-ui,sans-serif}\n"
	"h1,h2,p,nav a{overflow-wrap:anywhere}\n"
	"h1{font-size:1.4rem;margin:0}h2{font-size:1.15rem;margin:2rem 0 0}\n"
	"p{margin:0;color:var(--faint)}.warning{color:var(--caution)}\n"
	"a{color:var(--accent);text-decoration:none}a:hover{text-decoration:underline}\n"
	".listing{margin-top:.75rem;border:1px solid var(--line);border-radius:6px;overflow-x:auto;"
	"font:13px/18px Menlo,'DejaVu Sans Mono',Consolas,monospace}\n"
	".listing>div{min-width:max-content}\n"
	".row{display:grid;grid-template-columns:9ch 9ch 14ch var(--place) 1fr;white-space:pre;"
	"background:rgb(var(--heat)/var(--share,0))}\n"
	".row>span{text-align:right;padding:0 1ch}.row>span:last-child{text-align:left}\n"
	".row>span:nth-child(4),.source,.gap,summary{color:var(--faint)}\n"
	".row[style]>span:nth-child(4),.titles>span:nth-child(4){color:inherit}\n"
	".row:target{outline:2px solid var(--accent);outline-offset:-2px;scroll-margin:30vh}\n"
	".titles,.file{background:var(--panel);font-weight:600;padding:3px 0}\n"
	".file{border-top:1px solid var(--line)}.loop{color:var(--accent)}\n"
	"summary{cursor:pointer;padding:1px 1ch;background:var(--panel)}\n";

struct page_writer {
	const struct annotate_findings *findings;
	FILE *out;
	const struct annotated_function *function;
	size_t number; /* of the function */
	size_t lanes;
	struct map addresses; /* that are listed and have had their anchor, or not yet */
};

enum { ANCHOR_WANTED = 1, ANCHOR_WRITTEN };

static void put_text(FILE *out, const char *text)
{
	AUTO_FREE char *escaped = xml_escape(text);

	fputs(escaped, out);
}

static void put_element(FILE *out, const char *start, const char *text, const char *end)
{
	fputs(start, out);
	put_text(out, text);
	fputs(end, out);
}

static void put_share(FILE *out, struct cost cost, uint64_t whole)
{
	if (cost.samples)
		fprintf(out, "<span>%.2f%%</span>", percent_of(cost.weight, whole));
	else
		fputs("<span></span>", out);
}

/* Ends the row's open tag, and writes its first three cells. */
static void put_costs(const struct page_writer *page, const struct self_and_total *costs,
		      uint64_t whole)
{
	const struct report *report = page->findings->report;
	struct number_text cost = units_cost(report_shown_cost(report, costs->total.weight),
					     report_total(report)->event.unit);

	/* The root keeps a few percent visible beside a row that has most of the cost. */
	if (costs->total.samples)
		fprintf(page->out, " style=\"--share:%.2f\"",
			0.6 * sqrt(percent_of(costs->total.weight, whole) / 100));
	fputc('>', page->out);
	put_share(page->out, costs->self, whole);
	put_share(page->out, costs->total, whole);
	put_element(page->out, "<span>", costs->total.samples ? cost.text : "", "</span>");
}

static void begin_listing(const struct page_writer *page, const char *place, int place_width,
			  const char *content)
{
	fprintf(page->out,
		"<div class=listing style=\"--place:%dch\"><div>\n<div class=\"row "
		"titles\"><span>Self</span>"
		"<span>Total</span><span>%s</span><span>%s</span><span>%s</span></div>\n",
		place_width + 2,
		report_cost_title(report_total(page->findings->report)->event.unit), place,
		content);
}

static void put_instruction(const struct page_writer *page, const struct listed_instruction *listed)
{
	AUTO_FREE char *text = annotate_instruction_text(listed);

	if (!listed->has_target || !map_get(&page->addresses, listed->target)) {
		put_text(page->out, text);
		return;
	}
	fprintf(page->out, "<a href=\"#f%zu-%" PRIx64 "\">", page->number, listed->target);
	put_element(page->out, "", text, "</a>");
}

static void put_content(const struct page_writer *page, const struct excerpt_row *row)
{
	AUTO_FREE char *marks = annotate_loop_marks(row, page->lanes, true);
	AUTO_FREE char *source = annotate_expand_tabs(source_place_text(row->place));
	AUTO_FREE char *label =
		row->kind == EXCERPT_FILE   ? annotate_file_title(row->place) :
		row->kind == EXCERPT_SOURCE ? annotate_source_label(row->instruction) :
					      NULL;

	if (*marks)
		fprintf(page->out, "<span class=loop>%s</span>", marks);
	switch (row->kind) {
	case EXCERPT_FILE:
		put_text(page->out, label);
		break;
	case EXCERPT_LINE:
		put_text(page->out, row->place.line ? source : "(no line)");
		break;
	case EXCERPT_SOURCE:
		put_element(page->out, "", label, *source ? ":  " : "");
		put_text(page->out, source + strspn(source, " "));
		break;
	case EXCERPT_INSTRUCTION:
		fputs(row->place.line ? "  " : "", page->out);
		put_instruction(page, &row->instruction->listed);
		break;
	case EXCERPT_GAP:
		fputs("⋮", page->out);
	}
}

static void put_row(struct page_writer *page, const struct excerpt_row *row)
{
	static const char *const classes[] = {
		[EXCERPT_FILE] = " file",   [EXCERPT_LINE] = "",    [EXCERPT_SOURCE] = " source",
		[EXCERPT_INSTRUCTION] = "", [EXCERPT_GAP] = " gap",
	};
	uint64_t address = row->kind == EXCERPT_INSTRUCTION ? row->instruction->listed.address : 0;

	fprintf(page->out, "<div class=\"row%s\"", classes[row->kind]);
	if (row->kind == EXCERPT_INSTRUCTION &&
	    map_get(&page->addresses, address) == ANCHOR_WANTED) {
		*map_at(&page->addresses, address) = ANCHOR_WRITTEN;
		fprintf(page->out, " id=\"f%zu-%" PRIx64 "\"", page->number, address);
	}
	put_costs(page, &row->costs, page->function->costs.total.weight);
	fputs("<span>", page->out);
	if (row->kind == EXCERPT_INSTRUCTION)
		fprintf(page->out, "0x%" PRIx64, address);
	else if (row->kind == EXCERPT_LINE && row->place.line)
		fprintf(page->out, "%" PRIu32, row->place.line);
	fputs("</span><span>", page->out);
	put_content(page, row);
	fputs("</span></div>\n", page->out);
}

/* Folds the run of cold rows that begins at `first`, and returns its length. */
static size_t put_cold_rows(struct page_writer *page, const excerpt *rows, size_t first)
{
	struct cost self = { 0 };
	size_t instructions = 0;
	size_t end = first;

	for (; end < rows->count && rows->items[end].is_cold; end++) {
		cost_add(&self, rows->items[end].costs.self);
		instructions += rows->items[end].kind == EXCERPT_INSTRUCTION;
	}
	fprintf(page->out, "<details><summary>%s cold instruction%s",
		units_count(instructions).text, instructions == 1 ? "" : "s");
	if (self.samples)
		fprintf(page->out, ", %.2f%% self",
			percent_of(self.weight, page->function->costs.total.weight));
	fputs("</summary>\n", page->out);
	for (size_t i = first; i < end; i++)
		put_row(page, &rows->items[i]);
	fputs("</details>\n", page->out);
	return end - first;
}

/* Frees the rows. */
static void put_listing(struct page_writer *page, excerpt rows, const char *place,
			const char *content)
{
	int place_width = (int)strlen("Address");

	array_for_each (row, &rows) {
		if (row->kind != EXCERPT_INSTRUCTION)
			continue;
		*map_at(&page->addresses, row->instruction->listed.address) = ANCHOR_WANTED;
		place_width = MAX(place_width, snprintf(NULL, 0, "0x%" PRIx64,
							row->instruction->listed.address));
	}
	page->lanes = annotate_lane_count(&rows);
	begin_listing(page, place, place_width, content);
	for (size_t i = 0; i < rows.count;) {
		if (rows.items[i].is_cold)
			i += put_cold_rows(page, &rows, i);
		else
			put_row(page, &rows.items[i++]);
	}
	fputs("</div></div>\n", page->out);
	array_free(&rows);
}

static void put_function(const struct annotate_findings *findings, size_t number)
{
	const struct annotated_function *function = findings->functions[number];
	struct page_writer page = { .findings = findings,
				    .out = findings->report->view.out,
				    .function = function,
				    .number = number };
	AUTO_FREE char *title = annotate_function_title(function);
	AUTO_FREE char *costs = annotate_function_costs(findings, function);
	struct excerpt_options lines = findings->lines;
	struct excerpt_options instructions = findings->instructions;

	/* A page has room for every line with a cost, and folds cold instructions away. */
	lines.min_percent = 0;
	instructions.keeps_cold = true;
	fprintf(page.out, "<h2 id=\"f%zu\">", number);
	put_element(page.out, "", title, "</h2>\n");
	if (annotate_long_name(function))
		put_element(page.out, "<p><small>", annotate_long_name(function), "</small></p>\n");
	put_element(page.out, "<p>", costs, "</p>\n");
	if (function->has_lines)
		put_listing(&page, excerpt_of_lines(function, lines), "Line", "Source");
	if (annotate_shows_instructions(findings, function))
		put_listing(&page, excerpt_of_instructions(function, instructions), "Address",
			    "Instruction");
	map_deinit(&page.addresses);
}

static void put_contents(const struct annotate_findings *findings)
{
	struct page_writer page = { .findings = findings, .out = findings->report->view.out };

	fputs("<nav>", page.out);
	begin_listing(&page, "", 0, "Function");
	for (size_t i = 0; i < findings->shown_count; i++) {
		AUTO_FREE char *title = annotate_function_title(findings->functions[i]);

		fputs("<div class=row", page.out);
		put_costs(&page, &findings->functions[i]->costs,
			  report_total(findings->report)->cost.weight);
		fprintf(page.out, "<span></span><span><a href=\"#f%zu\">", i);
		put_element(page.out, "", title, "</a></span></div>\n");
	}
	fputs("</div></div></nav>\n", page.out);
}

static void put_heading(const struct annotate_findings *findings, FILE *out)
{
	struct capture capture;

	capture_begin(&capture, FORMAT_TEXT);
	annotate_print_heading(findings, &capture.view);

	AUTO_FREE char *heading = capture_end(&capture);
	char *rest = heading;
	const char *title = strsep(&rest, "\n");

	fputs("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
	      "<meta name=viewport content=\"width=device-width\">\n"
	      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
	      "'unsafe-inline'\">\n",
	      out);
	put_element(out, "<title>", title, "</title>\n");
	fprintf(out, "<style>\n%s</style>\n", style);
	put_element(out, "<h1>", title, "</h1>\n");
	for (const char *line; (line = strsep(&rest, "\n")) && *line;)
		put_element(out, "<p>", line, "</p>\n");
	array_for_each (warning, &findings->report->query.result.warnings.list) {
		AUTO_FREE char *message = warning_message(warning);

		put_element(out, "<p class=warning>Warning: ", message, "</p>\n");
	}
}

void annotate_print_page(const struct annotate_findings *findings)
{
	FILE *out = findings->report->view.out;
	AUTO_FREE char *left_out = annotate_functions_left_out(findings);

	put_heading(findings, out);
	if (findings->count > 1)
		put_contents(findings);
	if (left_out)
		put_element(out, "<p>", left_out, "</p>\n");
	for (size_t i = 0; i < findings->shown_count; i++)
		put_function(findings, i);
	fputs("</html>\n", out);
}
