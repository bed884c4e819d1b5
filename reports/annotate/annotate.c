#include "reports/annotate/annotate.h"

#include <strings.h>

#include "base/file.h"
#include "base/str.h"
#include "query/query_result.h"
#include "reports/annotate/annotate_json.h"
#include "reports/annotate/annotate_page.h"
#include "reports/annotate/annotate_tables.h"
#include "reports/annotate/gather.h"

enum { FUNCTIONS_IN_TEXT = 5, FUNCTIONS_IN_PAGE = 20, CONTEXT_LINES = 3, CONTEXT_INSTRUCTIONS = 5 };
#define HOT_PERCENT 0.5

struct annotate {
	struct report report;
	const struct pattern *pattern;
	bool is_page;
	struct site_tally *tally; /* of the profile that is being read */
	struct annotation annotation;
	struct source_search sources;
	struct annotate_findings findings;
};

static void *begin(struct query *query)
{
	return site_tally_create(REPORT_OF(struct annotate, query)->pattern, query->frames);
}

static void add(void *part, const struct sample *sample)
{
	site_tally_add(part, sample);
}

static void merge(struct query *query, void *part)
{
	struct annotate *self = REPORT_OF(struct annotate, query);

	if (!self->tally) {
		self->tally = part;
		return;
	}
	site_tally_merge(self->tally, part);
	site_tally_destroy(part);
}

static void leave(struct query *query, struct profile_scan *scan)
{
	struct annotate *self = REPORT_OF(struct annotate, query);
	const struct profile *profile = scan->profile;

	for (size_t i = 0; i < profile->events.count; i++)
		self->findings.has_skid |=
			scan->events.slot_plus_one.items[i] && profile->events.items[i].has_skid;
	if (self->tally)
		annotation_gather(
			&self->annotation, self->tally,
			(struct gather_options){ .has_addresses = profile->symbolizer != NULL,
						 .lists_all = self->findings.wants_instructions,
						 .top = self->report.view.top });
	site_tally_destroy(self->tally);
	self->tally = NULL;
}

/* Only a file with a cost is worth a warning. One that an instruction merely comes from is not. */
static void read_source(struct annotate *self, struct annotated_file *file, bool warns)
{
	if (!file)
		return;
	if (!file->was_sought)
		file->problem = source_search_find(&self->sources, &file->wanted, &file->text,
						   &self->annotation.arena);
	file->was_sought = true;
	file->warns |= warns;
}

static int compare_problems(const void *left, const void *right)
{
	const struct warning *a = left, *b = right;

	return a->kind != b->kind ? COMPARE(a->kind, b->kind) : strcmp(a->path, b->path);
}

/* One warning for each kind of trouble, which names the first file and counts the others. */
static void warn_of_sources(struct annotate *self)
{
	ARRAY(struct warning) problems = { 0 };

	array_for_each (file, &self->annotation.files)
		if ((*file)->problem.kind && (*file)->warns)
			array_push(&problems, (*file)->problem);
	array_sort(&problems, compare_problems);
	array_for_each (problem, &problems)
		warnings_add(&self->report.query.result.warnings, problem, NULL);
	array_free(&problems);
}

static void complete_function(struct annotate *self, const struct annotated_function *function)
{
	struct warnings *warnings = &self->report.query.result.warnings;

	array_for_each (line, &function->lines)
		read_source(self, (*line)->place.file, true);
	array_for_each (problem, &function->problems.list)
		if (!warnings_find(warnings, problem->kind))
			warnings_add(warnings, problem, NULL);
	if (!function->has_addresses && (!function->has_lines || self->findings.wants_instructions))
		warn(warnings, function->has_lines ? WARN_NO_ADDRESSES : WARN_NO_STORED_LINES,
		     .name = function->frame->shown);

	size_t undecoded = 0;
	array_for_each (body, &function->bodies) {
		array_for_each (instruction, &(*body)->instructions) {
			read_source(self, instruction->place.file, false);
			undecoded += instruction->listed.is_undecoded;
		}
	}
	if (undecoded)
		warn(warnings, WARN_UNDECODED, .count = undecoded, .name = function->frame->shown);
}

static bool conclude(struct report *report, struct error *err)
{
	struct annotate *self = REPORT_OF(struct annotate, report);
	struct annotate_findings *findings = &self->findings;
	bool has_detail = false;

	report->has_matched = true;
	report->matched = annotation_finish(&self->annotation);
	findings->functions = annotation_rank(&self->annotation, &findings->count);
	findings->shown_count = MIN(findings->count, report->view.top);
	query_result_check_pattern(&report->query.result, self->pattern);
	if (!findings->count)
		return report_no_match(report, self->pattern, err);

	for (size_t i = 0; i < findings->count; i++)
		has_detail |=
			findings->functions[i]->has_lines || findings->functions[i]->has_addresses;
	if (!has_detail)
		return error_set(
			err, ERROR_UNSUPPORTED,
			"the input has neither addresses nor lines for %s; annotate the recording "
			"itself, or pack it with --lines where its DWARF is",
			findings->pattern);
	for (size_t i = 0; i < findings->shown_count; i++)
		complete_function(self, findings->functions[i]);
	warn_of_sources(self);
	return true;
}

static void print(struct report *report)
{
	const struct annotate *self = REPORT_OF(struct annotate, report);

	if (self->is_page)
		annotate_print_page(&self->findings);
	else if (report->view.format == FORMAT_JSON)
		annotate_print_json(&self->findings);
	else if (report->view.format == FORMAT_CSV)
		annotate_print_csv(&self->findings);
	else
		annotate_print_tables(&self->findings);
}

static void deinit(struct report *report)
{
	struct annotate *self = REPORT_OF(struct annotate, report);

	site_tally_destroy(self->tally);
	annotation_deinit(&self->annotation);
	array_free(&self->sources.folders);
	array_free(&self->sources.maps);
	free(self->findings.functions);
}

static bool read_source_options(struct source_search *sources, const struct args *args,
				struct error *err)
{
	sources->folders = args_all(args, "source-dir");
	sources->maps = args_all(args, "source-map");
	array_for_each (folder, &sources->folders)
		if (!file_is_directory(*folder))
			return error_set(err, ERROR_USAGE, "--source-dir %s: no such directory",
					 *folder);
	array_for_each (map, &sources->maps)
		if (**map == '=' || !strchr(*map, '=') || !strchr(*map, '=')[1])
			return error_set(err, ERROR_USAGE, "--source-map takes OLD=NEW, not '%s'",
					 *map);
	return true;
}

/* Data for programs has every row with a cost, and all instructions. People get the hot parts. */
static bool read_excerpt_options(struct annotate_findings *findings, const struct args *args,
				 bool is_for_people, struct error *err)
{
	double min_percent = is_for_people ? HOT_PERCENT : 0;

	if (!args_number(args, "min-percent", true, &min_percent, err))
		return false;
	findings->lines =
		(struct excerpt_options){ .context = CONTEXT_LINES, .min_percent = min_percent };
	findings->instructions = (struct excerpt_options){
		.context = min_percent > 0 || is_for_people ? CONTEXT_INSTRUCTIONS : SIZE_MAX,
		.min_percent = min_percent
	};
	return args_count(args, "context", 0, SIZE_MAX, &findings->lines.context, err) &&
	       args_count(args, "context", 0, SIZE_MAX, &findings->instructions.context, err);
}

static bool names_page(const char *path)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	return dot && (strcasecmp(dot, ".html") == 0 || strcasecmp(dot, ".htm") == 0);
}

struct report *annotate_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	struct annotate *self = report_create(sizeof(*self), &ops,
					      (struct projection){ .shows_totals = true,
								   .needs_addresses = true,
								   .begin = begin,
								   .add = add,
								   .merge = merge,
								   .leave = leave });
	struct settings *settings = &request->settings;
	const struct args *args = &request->args;

	self->is_page = names_page(request->output_path) && request->format == FORMAT_TEXT;
	bool is_for_people = request->format == FORMAT_TEXT || request->format == FORMAT_MARKDOWN;
	if (is_for_people && !args_flag(args, "top"))
		request->top = self->is_page ? FUNCTIONS_IN_PAGE : FUNCTIONS_IN_TEXT;

	settings->naming.finds_own_lines = true;
	if (!settings->unresolved_was_chosen)
		settings->naming.unresolved = NAMELESS_BY_FUNCTION;
	self->annotation.keeps_inlined = settings->naming.keeps_inlined;
	self->pattern = settings_compile(settings, &request->pattern, 1, PATTERN_FOR_FRAMES, err);
	self->findings = (struct annotate_findings){
		.report = &self->report,
		.pattern = self->pattern ? pattern_describe(self->pattern) : NULL,
		.wants_instructions = args_flag(args, "asm")
	};
	return report_if(&self->report,
			 self->pattern && read_source_options(&self->sources, args, err) &&
				 read_excerpt_options(&self->findings, args, is_for_people, err));
}
