/* What `outliers` has found, for its printers. */
#pragma once

#include "reports/outliers/classes.h"
#include "reports/outliers/members.h"
#include "reports/report.h"

/* Borrows its pattern and text. */
struct outliers_question {
	enum member_kind kind;
	const struct pattern *cull; /* or NULL */
	const char *label_regex;    /* or NULL */
	double min_difference;	    /* in percentage points */
	bool ignores_totals;
	bool shows_stats;
	bool needs_several_runs;
};

struct outlier {
	const struct member *member;
	size_t class;
	enum difference difference;
	/* Against the largest class. In both, `fraction` is the member's. */
	struct parting more;
	struct parting less;
};

struct unreadable {
	size_t run;
	const char *label;
	const char *error;
};

struct outliers {
	struct report report;
	struct outliers_question question;
	struct fleet fleet;
	struct inlining_survey inlining; /* with its members in the order of their labels */
	class_list classes;
	ARRAY(struct outlier) list; /* those of the smallest classes first */
	ARRAY(struct unreadable) unreadable;
	struct arena arena;
};

struct class_stats {
	struct cost total;
	uint64_t least; /* of its members' weights */
	uint64_t median;
	uint64_t most;
	const char *hottest; /* the function that ends its heaviest stack; or NULL */
	double hottest_fraction;
};

struct class_stats outliers_class_stats(const struct outliers *self,
					const struct member_class *class);
/* The path that says most about it. */
const struct parting *outlier_main_parting(const struct outlier *outlier);
/* A stable word, for JSON and CSV. */
const char *outlier_reason(const struct outlier *outlier);
/* Appends the labels of its members as ranges. */
void outliers_append_members(const struct outliers *self, const struct member_class *class,
			     struct buffer *text);

void outliers_write_json(const struct outliers *self);
void outliers_write_tables(const struct outliers *self);
