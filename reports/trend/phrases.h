/* What the text and the page of a trend both say. The caller frees each result. */
#pragma once

#include "reports/trend/history.h"

char *phrase_title(const struct trend *trend);
/* The event, the selection and the confidence. */
char *phrase_scope(const struct trend *trend);
/* "at a1b2c3", or for a creep "from a1b2c3 to d4e5f6". */
char *phrase_place(const struct trend *trend, const struct trend_change *change);
/* What a reader should know before acting on the change; NULL if nothing. */
char *phrase_reserve(const struct trend_change *change, const struct change_cause *cause);

/* "step", "creep" or "spike". */
const char *change_kind_name(enum change_kind kind);
/* Why no change is listed, if none is. */
const char *phrase_no_change(const struct rule_history *history);
