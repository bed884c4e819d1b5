#include <math.h>

#include "reports/format/xml.h"
#include "reports/trend/chart.h"
#include "reports/trend/phrases.h"
#include "reports/trend/trend_print.h"
#include "reports/wording.h"

static const char STYLE[] =
	":root { color-scheme: light dark; --paper: #fff; --ink: #1f2328; --faint: #59636e;\n"
	"  --line: #d1d9e0; --dot: #0969da; --up: #cf222e; --down: #1a7f37; --caution: #8a5a00 }\n"
	"@media (prefers-color-scheme: dark) { :root { --paper: #14171c; --ink: #eef1f5;\n"
	"  --faint: #9ba5b1; --line: #3a424d; --dot: #58a6ff; --up: #ff7b72; --down: #56d364;\n"
	"  --caution: #e3b341 } }\n"
	"body { max-width: 960px; margin: 24px auto; padding: 0 16px; background: var(--paper);\n"
	"  color: var(--ink); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }\n"
	"h1 { font-size: 20px; margin: 0 } h2 { font-size: 16px; margin: 0 }\n"
	"p { margin: 2px 0; color: var(--faint) } .caution { color: var(--caution) }\n"
	"section { margin-top: 20px; padding-top: 14px; border-top: 1px solid var(--line);\n"
	"  overflow-x: auto }\n"
	"table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
	"th { color: var(--faint); font-weight: normal }\n"
	"th, td { padding: 2px 18px 2px 0; text-align: left; vertical-align: top }\n"
	".number { text-align: right; white-space: nowrap }\n"
	".up { color: var(--up) } .down { color: var(--down) }\n"
	"svg { display: block; min-width: 640px; margin: 6px 0; font-size: 12px;\n"
	"  color: var(--faint) }\n"
	"text { fill: currentColor } .budget { color: var(--caution) }\n"
	"path { stroke: currentColor } path.grid { stroke: var(--line) }\n"
	"path.step, path.budget { stroke-dasharray: 4 3 }\n"
	"path.runs { stroke: var(--dot); opacity: 0.5 }\n"
	"circle { fill: var(--dot); stroke: transparent; stroke-width: 6 }\n"
	"circle:hover { stroke: var(--dot) }\n"
	"polyline { fill: none; stroke: var(--ink); stroke-width: 1.5; pointer-events: none }\n";

static void write_element(FILE *out, const char *tag, const char *class, const char *text)
{
	AUTO_FREE char *escaped = xml_escape(text);

	if (class)
		fprintf(out, "<%s class=\"%s\">%s</%s>", tag, class, escaped, tag);
	else
		fprintf(out, "<%s>%s</%s>", tag, escaped, tag);
}

static void write_change(const struct trend *trend, const struct rule_history *history,
			 size_t index, FILE *out)
{
	const struct trend_change *change = &history->course.changes.items[index];
	const struct change_cause *cause = &history->causes.items[index];
	double percent = trend_change_percent(change);
	AUTO_FREE char *place = phrase_place(trend, change);
	AUTO_FREE char *what = mem_printf("%s %s", change_kind_name(change->kind), place);
	AUTO_FREE char *by = isfinite(percent) ? mem_printf("%+.1f%%", percent) : mem_strdup("new");
	AUTO_FREE char *reserve = phrase_reserve(change, cause);
	const char *class = percent > 0 ? "number up" : "number down";

	fputs("<tr>", out);
	write_element(out, "td", NULL, what);
	write_element(out, "td", "number", units_cost(change->before, history->unit).text);
	write_element(out, "td", "number", units_cost(change->after, history->unit).text);
	write_element(out, "td", change->kind == CHANGE_SPIKE ? "number" : class, by);
	fputs("<td>", out);
	if (cause->function)
		write_element(out, "code", NULL, cause->function);
	if (reserve)
		write_element(out, "p", "caution", reserve);
	fputs("</td></tr>\n", out);
}

static void write_summary(const struct rule_history *history, FILE *out)
{
	struct trend_change overall = history_overall(history);
	AUTO_BUFFER struct buffer line = { 0 };

	if (history->course.changes.count)
		buffer_printf(&line, "%s at the start, %s at the end",
			      units_cost(overall.before, history->unit).text,
			      units_cost(overall.after, history->unit).text);
	else if (overall.after > 0)
		buffer_printf(&line, "%s; %s", units_cost(overall.after, history->unit).text,
			      phrase_no_change(history));
	else
		buffer_puts(&line, phrase_no_change(history));
	if (!isnan(history->course.noise))
		buffer_printf(&line, "; points vary by %.1f%%", 100 * history->course.noise);
	write_element(out, "p", NULL, buffer_text(&line));
}

static void write_rule(const struct trend *trend, const struct rule_history *history, FILE *out)
{
	fputs("<section>", out);
	write_element(out, "h2", NULL, history->rule->name);
	write_summary(history, out);
	if (history_has_cost(history))
		chart_write(trend, history, out);
	if (history->course.changes.count) {
		fputs("<table><tr><th>Change<th class=\"number\">Before<th class=\"number\">After"
		      "<th class=\"number\">By<th>Mostly in</tr>\n",
		      out);
		for (size_t i = 0; i < history->course.changes.count; i++)
			write_change(trend, history, i, out);
		fputs("</table>", out);
	}
	fputs("</section>\n", out);
}

void trend_write_html(const struct trend *trend, FILE *out)
{
	AUTO_FREE char *title = phrase_title(trend);
	AUTO_FREE char *scope = phrase_scope(trend);

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "style-src 'unsafe-inline'\">\n",
	      out);
	write_element(out, "title", NULL, title);
	fprintf(out, "\n<style>\n%s</style>\n</head>\n<body>\n", STYLE);
	write_element(out, "h1", NULL, title);
	write_element(out, "p", NULL, scope);
	write_element(out, "p", NULL,
		      "A dot is the mean of a point's runs, and a bar their range. The line is the "
		      "course that fits them.");
	array_for_each (warning, &comparison_warnings(&trend->comparison)->list) {
		AUTO_FREE char *message = warning_message(warning);

		write_element(out, "p", "caution", message);
	}
	array_for_each (history, &trend->histories)
		write_rule(trend, history, out);
	fputs("</body>\n</html>\n", out);
}
