/* Texts that the tables and the page of `annotate` share. The caller frees each result. */
#pragma once

#include "reports/annotate/annotate_findings.h"

/* The title, the scope, and the note on skid if it applies. */
void annotate_print_heading(const struct annotate_findings *findings, const struct view *view);

/* "dictFind in redis-server" */
char *annotate_function_title(const struct annotated_function *function);
/* The whole name, if the title has only a part of it; else NULL. It is not to be freed. */
const char *annotate_long_name(const struct annotated_function *function);
/* Its self and total cost, and what its rows' percentages are of. */
char *annotate_function_costs(const struct annotate_findings *findings,
			      const struct annotated_function *function);
/* "3 more functions match", or NULL if all are shown. */
char *annotate_functions_left_out(const struct annotate_findings *findings);

/* For an EXCERPT_FILE row. */
char *annotate_file_title(struct source_place place);
/* For an EXCERPT_SOURCE row: "dict.h:88, in dictHashKey from line 512". */
char *annotate_source_label(const struct annotated_instruction *instruction);
/* With spaces for tabs. Empty for NULL. */
char *annotate_expand_tabs(const char *text);
/* The mnemonic is padded, so that operands align. */
char *annotate_instruction_text(const struct listed_instruction *instruction);

/* How many lanes the loops of these rows take. */
size_t annotate_lane_count(const excerpt *rows);
/* The brackets of the loops at a row, the outermost first. */
char *annotate_loop_marks(const struct excerpt_row *row, size_t lanes, bool unicode);
