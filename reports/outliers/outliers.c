#include "reports/outliers/outliers.h"
#include "query/query_result.h"
#include "reports/outliers/labels.h"
#include "reports/outliers/outliers_findings.h"

enum { DEFAULT_MIN_DIFFERENCE = 10 };

static const char *label_of(struct outliers *self, const struct member *member,
			    const char *file_label, bool is_only_file)
{
	if (!member->name)
		return file_label;

	const char *own =
		member->id < 0 ? member->name : arena_printf(&self->arena, "%d", member->id);
	return is_only_file ? own : arena_printf(&self->arena, "%s:%s", file_label, own);
}

static bool read_all(struct outliers *self, const struct context *context, const string_list *paths,
		     const string_list *labels, struct error *err)
{
	struct fleet *fleet = &self->fleet;
	struct query *query = &self->report.query;

	for (size_t i = 0; i < paths->count; i++) {
		size_t known = fleet->members.count;

		if (!fleet_read(fleet, context, paths->items[i], query, err)) {
			if (context->refuse_damage)
				return false;
			array_push(&self->unreadable,
				   (struct unreadable){ labels->items[i],
							arena_strdup(&self->arena, err->text) });
			warn(&query->result.warnings, WARN_UNREADABLE_MEMBER, .detail = err->text);
		}
		for (; known < fleet->members.count; known++)
			fleet->members.items[known].label =
				label_of(self, &fleet->members.items[known], labels->items[i],
					 paths->count == 1);
	}
	return self->unreadable.count < paths->count ||
	       (paths->count > 1 && error_wrap(err, "no member can be read"));
}

static bool read_members(struct report *report, const struct context *context,
			 const string_list *paths, struct error *err)
{
	struct outliers *self = REPORT_OF(struct outliers, report);
	const char *regex = self->question.label_regex;
	string_list labels = { 0 };

	for (size_t i = 0; i < paths->count; i++)
		array_push(&labels, paths->items[i]);

	bool ok = (!regex || labels_extract(regex, &labels, &self->arena, err)) &&
		  read_all(self, context, paths, &labels, err);
	array_free(&labels);
	return ok;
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
	if (kind == MEMBERS_ARE_RECORDINGS && request->recordings.count < 2 &&
	    !args_flag(args, "by"))
		return error_set(
			err, ERROR_USAGE,
			"outliers needs several recordings, or --by process or --by thread");

	*question = (struct outliers_question){
		(enum member_kind)kind,		  cull,
		args_string(args, "label"),	  difference,
		args_flag(args, "ignore-totals"), args_flag(args, "stats")
	};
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
	fleet_init(&self->fleet, question.kind, question.cull);
	return &self->report;
}
