/* A command line that the library has put together, and that owns its words. */
#pragma once

#include "cli/command.h"

struct question {
	struct invocation invocation;
	struct context context; /* zeroed, or what its report needs beyond a loading */
	struct arena words;
	unsigned users;
};

/*
 * The recordings of `opening`, which may be NULL, and those of its options that the command knows,
 * come before the arguments, with relative paths taken to be in `folder` unless that is NULL. The
 * format is JSON unless the arguments choose one. NULL on failure.
 */
struct question *question_create(const struct command *command, const struct request *opening,
				 const char *folder, const char *const *arguments,
				 struct error *err);
struct question *question_retain(struct question *question);
/* Accepts NULL. */
void question_release(struct question *question);

/* Whether its result is JSON by default. */
bool command_gives_json(const struct command *command);
