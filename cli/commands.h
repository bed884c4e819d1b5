/* Every command, in the order of --help. Each is defined in commands/, under its name. */
#pragma once

#include "cli/command.h"

/* The command, and the heading that --help lists it under. */
#define COMMANDS(ROW)                            \
	ROW(split, "Ask")                        \
	ROW(owners, "Ask")                       \
	ROW(callers, "Ask")                      \
	ROW(top, "Ask")                          \
	ROW(tree, "Ask")                         \
	ROW(layers, "Ask")                       \
	ROW(annotate, "Ask")                     \
	ROW(waits, "Ask")                        \
	ROW(spans, "Frames and requests")        \
	ROW(record, "Record and inspect")        \
	ROW(info, "Record and inspect")          \
	ROW(binaries, "Record and inspect")      \
	ROW(cache, "Record and inspect")         \
	ROW(flame, "Flame graphs and exports")   \
	ROW(export, "Flame graphs and exports")  \
	ROW(fold, "Flame graphs and exports")    \
	ROW(samples, "Flame graphs and exports") \
	ROW(diff, "Compare")                     \
	ROW(gate, "Compare")                     \
	ROW(trend, "Compare")                    \
	ROW(pack, "Many machines")               \
	ROW(outliers, "Many machines")           \
	ROW(batch, "Automate")                   \
	ROW(callee_split, "Automate")

#define DECLARE_COMMAND(name, heading) extern const struct command name##_command;
COMMANDS(DECLARE_COMMAND)

struct command_row {
	const struct command *command;
	const char *heading;
};

/* Ends with a zeroed row. */
extern const struct command_row command_table[];

/* The row's heading if the row before it has another one, and else NULL. */
const char *command_row_new_heading(const struct command_row *row);

/* An unknown name is an error with a suggestion. */
const struct command *command_find(const char *name, struct error *err);
