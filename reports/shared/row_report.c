#include "reports/shared/row_report.h"

static void *begin(struct query *query)
{
	struct row_report *self = REPORT_OF(struct row_report, query);
	struct classifier *classifier = mem_alloc(sizeof(*classifier));

	classifier_init(classifier, &self->breakdown,
			(struct frame_grouper){ &self->grouping, query->frames }, &self->rows);
	return classifier;
}

static void add(void *classifier, const struct sample *sample)
{
	classifier_add(classifier, sample, 0);
}

static void merge(struct query *query, void *part)
{
	struct classifier *classifier = part;

	row_table_merge(&REPORT_OF(struct row_report, query)->rows, &classifier->rows);
	cost_add(&REPORT_OF(struct row_report, query)->left_out, classifier->left_out);
	classifier_deinit(classifier);
	free(classifier);
}

void *row_report_create(size_t size, const struct report_ops *ops, struct breakdown breakdown,
			enum frame_group by)
{
	struct row_report *self = report_create(
		size, ops, (struct projection){ .begin = begin, .add = add, .merge = merge });

	self->breakdown = breakdown;
	frame_grouping_init(&self->grouping, by);
	row_table_init(&self->rows, 1, ROWS_WITH_COST);
	return self;
}

void row_report_deinit(struct row_report *self)
{
	frame_grouping_deinit(&self->grouping);
	row_table_deinit(&self->rows);
}
