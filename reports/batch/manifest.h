/* What a batch was made from, so that it can be made again, and which files are its own. */
#pragma once

#include "reports/batch/batch_result.h"

/* `files` are the names in the folder that the batch wrote. That of a folder ends in a slash. */
void manifest_print(const struct batch_result *result, const string_list *files, FILE *out);

/* Adds the files that a manifest lists. False if the text, which is edited, is no manifest. */
bool manifest_list_files(char *text, struct interner *files);
