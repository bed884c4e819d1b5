/* What the reports of whole stacks begin with: it counts each selected sample in a stack table. */
#pragma once

#include "base/interner.h"
#include "profile/stack_table.h"
#include "profile/task_numbers.h"
#include "reports/report.h"
#include "reports/shared/sample_spool.h"

/* What the group of a stack row is. The first four are --root-by, and give a frame. */
enum stack_grouping {
	GROUP_BY_THREAD,
	GROUP_BY_PROCESS,
	GROUP_BY_TID,
	GROUP_BY_NONE,
	GROUP_BY_ORIGIN
};

/* Where a sample ran. */
struct stack_origin {
	uint32_t thread; /* the two names, as frames */
	uint32_t process;
	struct task_id pid;
	struct task_id tid;
	uint32_t is_wait;
};

struct stack_report {
	struct report report;

	/* For the kind of report to set. */
	enum stack_grouping grouping;
	bool groups_first_words; /* also folded stacks that start with their thread get a group */
	size_t depth;		 /* frames to keep; 0 for all */
	bool keeps_leaf_end;	 /* of a deeper stack, rather than its root end */
	struct sample_spool *samples; /* NULL, or where each sample goes; the report frees it */

	struct stack_table *table;
	stack_rows rows;	/* after stack_report_conclude */
	bool lacks_first_words; /* some stack does not start with its thread */
	unsigned workers;	/* that the profiles were read with */
	pthread_mutex_t origins_lock;
	struct interner origins;
	struct task_numbers pids, tids; /* of the origins, after stack_report_conclude */
};

/* Zeroed, and `size` bytes long. The kind may give its projection an `enter`. */
void *stack_report_create(size_t size, const struct report_ops *ops);
/* For its ops, or for them to call. */
bool stack_report_conclude(struct report *report, struct error *err);
void stack_report_deinit(struct report *report);

/* The part of concluding that a report with rows of its own needs too. */
void stack_report_warn_of_folding(struct stack_report *self, const stack_rows *rows);

/* Of --root-by. */
bool stack_grouping_read(const struct args *args, enum stack_grouping *grouping, struct error *err);

static inline const struct stack_origin *stack_report_origin(const struct stack_report *self,
							     uint32_t group)
{
	return self->origins.entries.items[group].bytes;
}

/* The recording's file name, or how many there are. The caller frees it. */
char *stack_report_subject(const struct stack_report *self);
