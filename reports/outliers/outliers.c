#include "reports/outliers/outliers.h"
#include "profile/open.h"
#include "profile/task_numbers.h"
#include "query/query_result.h"
#include "reports/outliers/labels.h"
#include "reports/outliers/outliers_findings.h"

enum { DEFAULT_MIN_DIFFERENCE = 10 };

/* The members from `first` on are those of one run. Their labels do not name it yet. */
static void label_tasks(struct outliers *self, size_t first)
{
	struct member *end = self->fleet.members.items + self->fleet.members.count;
	struct task_numbers numbers = { 0 };

	for (const struct member *member = self->fleet.members.items + first; member < end;
	     member++)
		task_numbers_add(&numbers, member->id);
	task_numbers_sort(&numbers);
	for (struct member *member = self->fleet.members.items + first; member < end; member++)
		if (member->name)
			member->label =
				member->id.id < 0 ?
					member->name :
					arena_strdup(&self->arena,
						     task_numbers_text(&numbers, member->id).text);
	task_numbers_deinit(&numbers);
}

static bool skip_unreadable(struct outliers *self, const struct context *context, size_t run,
			    const struct error *err)
{
	array_push(
		&self->unreadable,
		(struct unreadable){ .run = run, .error = arena_strdup(&self->arena, err->text) });
	warn(&self->report.query.result.warnings, WARN_UNREADABLE_MEMBER, .detail = err->text);
	return !context->refuse_damage;
}

/* Appends the path of each of its runs to `runs`. */
static bool read_file(struct outliers *self, const struct context *context, const char *path,
		      string_list *runs, struct error *err)
{
	struct fleet *fleet = &self->fleet;
	struct profile *profile = profile_open(context, path, err);
	bool ok = true;

	if (!profile) {
		array_push(runs, path);
		return skip_unreadable(self, context, runs->count - 1, err);
	}
	for (size_t i = 0; ok && i < profile->run_count; i++) {
		size_t known = fleet->members.count;

		ok = fleet_read(fleet, profile, i, &self->report.query, err) ||
		     skip_unreadable(self, context, runs->count, err);
		if (known < fleet->members.count)
			label_tasks(self, known);
		for (; known < fleet->members.count; known++)
			fleet->members.items[known].run = runs->count;
		array_push(runs, arena_strdup(&self->arena, profile->path));
	}
	profile_close(profile);
	return ok;
}

static void label_runs(struct outliers *self, const string_list *labels)
{
	array_for_each (member, &self->fleet.members) {
		if (!member->label)
			member->label = labels->items[member->run];
		else if (labels->count > 1)
			member->label = arena_printf(&self->arena, "%s:%s",
						     labels->items[member->run], member->label);
	}
	array_for_each (unreadable, &self->unreadable)
		unreadable->label = labels->items[unreadable->run];
}

static bool read_files(struct outliers *self, const struct context *context,
		       const string_list *paths, struct error *err)
{
	const char *regex = self->question.label_regex;
	string_list runs = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < paths->count; i++)
		ok = read_file(self, context, paths->items[i], &runs, err);
	if (ok && self->unreadable.count >= runs.count)
		ok = runs.count > 1 && error_wrap(err, "no member can be read");
	if (ok && runs.count < 2 && self->question.needs_several_runs)
		ok = error_set(err, ERROR_USAGE,
			       "outliers needs several recordings, or --by process or --by thread");
	ok = ok && (!regex || labels_extract(regex, &runs, &self->arena, err));
	if (ok)
		label_runs(self, &runs);
	array_free(&runs);
	return ok;
}

static bool read_members(struct report *report, const struct context *context,
			 const string_list *paths, struct error *err)
{
	struct outliers *self = REPORT_OF(struct outliers, report);

	if (!read_files(self, context, paths, err))
		return false;
	if (self->fleet.lacks_inlined_calls || !profile_paths_can_be_reread(paths) ||
	    frame_table_naming(report->query.frames)->keeps_inlined ||
	    !inlining_survey_conclude(&self->inlining))
		return true;

	fleet_deinit(&self->fleet);
	fleet_init(&self->fleet, self->question.kind, self->question.cull, &self->inlining);
	array_free(&self->unreadable);
	query_result_deinit(&report->query.result);
	report->query.result = (struct query_result){ 0 };
	return read_files(self, context, paths, err);
}

static struct outlier describe(const struct outliers *self, const struct criteria *criteria,
			       size_t class, const struct member *member)
{
	const struct shape *rest = &self->classes.items[0].pool;
	enum difference difference = divergence_judge(criteria, &member->shape, rest);
	bool by_cost = difference == DIFFERS_BY_MORE_COST || difference == DIFFERS_BY_LESS_COST;
	struct parting less = divergence_find_excess(&self->fleet, rest, &member->shape, by_cost);

	return (struct outlier){ member,
				 class,
				 difference,
				 divergence_find_excess(&self->fleet, &member->shape, rest,
							by_cost),
				 { less.node, less.common, less.other_fraction, less.fraction } };
}

static int compare_members(const void *left, const void *right)
{
	return strverscmp(((const struct member *)left)->label,
			  ((const struct member *)right)->label);
}

static void list_outliers(struct outliers *self, const struct criteria *criteria)
{
	const struct member_class *classes = self->classes.items;

	/* From the smallest classes up, and among those of one size in their order. */
	for (size_t end = self->classes.count, first; end > 1; end = first) {
		for (first = end - 1;
		     first > 1 && classes[first - 1].members.count == classes[first].members.count;)
			first--;
		for (size_t class = first; class < end; class ++) {
			array_for_each (index, &classes[class].members) {
				struct outlier outlier = describe(
					self, criteria, class, &self->fleet.members.items[*index]);
				if (outlier.difference != DIFFERS_NOT)
					array_push(&self->list, outlier);
			}
		}
	}
}

static void add_warnings(struct outliers *self)
{
	const struct fleet *fleet = &self->fleet;
	struct query *query = &self->report.query;
	struct warnings *warnings = &query->result.warnings;

	if (fleet->lacks_sample_counts)
		warn(warnings, WARN_UNKNOWN_SAMPLE_COUNT);
	if (fleet->members.count < 2)
		warn(warnings, WARN_FEW_MEMBERS);
	if (fleet->cull && !fleet->culled.samples) {
		AUTO_FREE char *suggestion = matcher_suggest(fleet->cull, query->frames, false);
		warn(warnings, WARN_NOTHING_CULLED, .name = pattern_describe(fleet->cull),
		     .detail = suggestion);
	}
	query_result_check_pattern(&query->result, fleet->cull);
}

static bool conclude(struct report *report, struct error *err)
{
	struct outliers *self = REPORT_OF(struct outliers, report);
	struct fleet *fleet = &self->fleet;
	struct criteria criteria = {
		self->question.min_difference / 100, !self->question.ignores_totals,
		divergence_evidence_needed(MAX(fleet->members.count, 1u),
					   prefix_table_count(&fleet->tree) + 1)
	};

	(void)err;
	array_sort(&fleet->members, compare_members);
	self->classes = classes_find(fleet, &criteria);
	list_outliers(self, &criteria);
	add_warnings(self);
	return true;
}

static void print(struct report *report)
{
	if (report->view.format == FORMAT_JSON)
		outliers_write_json(REPORT_OF(struct outliers, report));
	else
		outliers_write_tables(REPORT_OF(struct outliers, report));
}

static void deinit(struct report *report)
{
	struct outliers *self = REPORT_OF(struct outliers, report);

	fleet_deinit(&self->fleet);
	inlining_survey_deinit(&self->inlining);
	classes_deinit(&self->classes);
	array_free(&self->list);
	array_free(&self->unreadable);
	arena_deinit(&self->arena);
}

static bool read_question(struct request *request, struct outliers_question *question,
			  struct error *err)
{
	static const char *const kinds[] = { "recording", "process", "thread", NULL };
	const struct args *args = &request->args;
	int kind = MEMBERS_ARE_RECORDINGS;
	struct pattern *cull;
	double difference = DEFAULT_MIN_DIFFERENCE;

	if (!args_choice(args, "by", kinds, &kind, err) ||
	    !args_number(args, "min-difference", true, &difference, err) ||
	    !settings_pattern_option(&request->settings, args, "cull", PATTERN_FOR_FRAMES, &cull,
				     err))
		return false;
	if (difference < 1)
		return error_set(err, ERROR_USAGE,
				 "--min-difference takes 1 to 100 percentage points");

	*question = (struct outliers_question){ (enum member_kind)kind,
						cull,
						args_string(args, "label"),
						difference,
						args_flag(args, "ignore-totals"),
						args_flag(args, "stats"),
						!args_flag(args, "by") };
	return true;
}

struct report *outliers_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = {
		.read = read_members, .conclude = conclude, .print = print, .deinit = deinit
	};
	struct outliers_question question;

	if (!read_question(request, &question, err))
		return NULL;

	struct outliers *self = report_create(sizeof(*self), &ops, (struct projection){ 0 });
	self->question = question;
	fleet_init(&self->fleet, question.kind, question.cull, &self->inlining);
	return &self->report;
}
