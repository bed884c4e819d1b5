/* Format 1 marks only the stacks that our unwinder cut. The rest are judged here, by their names.
 */
#pragma once

#include "profile/profile.h"
#include "symbolize/roots.h"

/* Each worker has its own. */
struct format_1_judge {
	struct frame_roles roles;
	ARRAY(enum truncation) cause_by_event; /* of a stack without a root */
};

void format_1_judge_init(struct format_1_judge *judge, const struct profile *profile);
void format_1_judge_deinit(struct format_1_judge *judge);

/* For a sample that was stored as not cut. */
enum truncation format_1_judge_stack(struct format_1_judge *judge, const struct sample *sample);
