/* The options that say what to ask of a profile, and the query that they come to. */
#pragma once

#include "query/args.h"
#include "query/query.h"

extern const struct option_group input_options, symbol_options, name_options, selection_options,
	window_options, range_options, weight_options;

/* For the reports that show whole stacks. Each reads --min-percent itself. */
extern const struct option_group shape_options;

/* Absent options leave their defaults, so it suits a command that takes only some groups. */
struct settings {
	struct symbol_options symbols;
	struct naming naming;
	bool names_were_chosen;
	bool unresolved_was_chosen;
	struct selection selection;
	struct event_request events;
	struct window_request window;
	struct range_request ranges;
	bool weighs_by_samples;
	double per;
	bool finds_code_in_library;
	bool is_strict;
	unsigned workers;

	/* What the above and the command's own question borrow. */
	ARRAY(struct pattern *) patterns;
	pattern_list used_patterns; /* those, and any that a command adds from its rule file */
	struct proguard *proguard;
	struct range_file range_file;
	struct arena arena;
};

/*
 * Unless the command `selects`, an option such as --thread is its own and is not read. Borrows the
 * strings of the arguments. Deinit it also after a failure.
 */
bool settings_init(struct settings *settings, const struct args *args, bool selects,
		   struct error *err);
void settings_deinit(struct settings *settings);

/* The settings own the result. NULL on failure. */
struct pattern *settings_compile(struct settings *settings, const char *const *texts, size_t count,
				 enum pattern_use use, struct error *err);
/* From all values of an option. *pattern is NULL when it is absent. */
bool settings_pattern_option(struct settings *settings, const struct args *args, const char *name,
			     enum pattern_use use, struct pattern **pattern, struct error *err);
/* Leaves *duration alone when the option is absent. */
bool args_duration(const struct args *args, const char *name, struct duration *duration,
		   struct error *err);

/* A command's own `--to FORMAT` shares its name with the window's end, which is never a word. */
bool names_export_format(const struct given_option *given);

/* Gives a query its selection, events, window and weights. The frames go by settings->naming. */
void settings_apply(const struct settings *settings, struct frame_table *frames,
		    struct query *query);
