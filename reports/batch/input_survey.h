/* A query that notes what each recording of a batch is. It looks at sources, not samples. */
#pragma once

#include "reports/batch/batch_result.h"

struct input_survey {
	struct query query;
	struct batch_part *part;
	size_t next_input;
	size_t runs_seen; /* of that input */
};

/* Fills in the part's inputs, whose paths are set. */
void input_survey_init(struct input_survey *survey, struct batch_part *part,
		       struct frame_table *frames);
void input_survey_deinit(struct input_survey *survey);
