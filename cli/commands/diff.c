#include "reports/diff/diff.h"

#include "cli/command.h"
#include "cli/outputs.h"
#include "cli/sides.h"

enum { FOLDED_FILE, FLAME_FILE };
static const char *const FILE_OPTIONS[] = { "folded", "flame", NULL };

struct question {
	struct metric metric;
	struct layers layers;
	int ranks_by_total;
};

static bool find_base(struct sides *sides, struct error *err)
{
	string_list *before = &sides->paths[SIDE_BASE];
	string_list *after = &sides->paths[SIDE_HEAD];

	if (before->count)
		return true;
	if (after->count != 2)
		return error_set(err, ERROR_USAGE,
				 "diff needs two sides: BEFORE AFTER, or BEFORE... --vs AFTER...");
	array_push(before, after->items[0]);
	after->items[0] = after->items[--after->count];
	return true;
}

static bool refuse_mixed_options(const struct args *args, struct error *err)
{
	bool splits = args_flag(args, "split");
	bool has_layers = args_flag(args, "rules");

	if (splits && has_layers)
		return error_set(err, ERROR_USAGE, "give --split or --rules, not both");
	if (args_flag(args, "depth") && !splits)
		return error_set(err, ERROR_USAGE, "--depth needs --split");
	if (args_flag(args, "any-frame") && !has_layers)
		return error_set(err, ERROR_USAGE, "--any-frame needs --rules");
	if (args_flag(args, "sort") && (splits || has_layers))
		return error_set(err, ERROR_USAGE,
				 "--sort is for functions, not --split or --rules");
	return true;
}

static bool read_question(struct invocation *invocation, struct question *question,
			  struct error *err)
{
	static const char *const orders[] = { "self", "total", NULL };
	const struct args *args = &invocation->args;
	const char *rules = args_string(args, "rules");
	struct metric *metric = &question->metric;
	struct pattern *split;

	*metric = (struct metric){ METRIC_FUNCTIONS, .depth = 1, .keeps_stacks = true };
	if (!refuse_mixed_options(args, err) ||
	    !args_choice(args, "sort", orders, &question->ranks_by_total, err) ||
	    !args_count(args, "depth", 1, UINT32_MAX, &metric->depth, err) ||
	    !settings_pattern_option(&invocation->settings, args, "split", PATTERN_FOR_FRAMES,
				     &split, err) ||
	    (rules && !layers_load(&question->layers, rules, err)))
		return false;
	if (split) {
		metric->kind = METRIC_CALLEES;
		metric->match = split;
	} else if (rules) {
		metric->kind = METRIC_LAYERS;
		metric->layers = &question->layers;
		metric->layer_choice = args_flag(args, "any-frame") ? LAYER_OF_ANY_FRAME :
								      LAYER_OF_INNERMOST_FRAME;
	}
	return true;
}

static bool write_all(const struct diff *diff, const struct settings *settings,
		      struct outputs *outputs, struct error *err)
{
	if (outputs->extras[FOLDED_FILE].file)
		stack_pairs_write_folded(&diff->stacks, diff->comparison,
					 outputs->extras[FOLDED_FILE].file);
	if (outputs->extras[FLAME_FILE].file)
		diff_write_flame(diff, outputs->extras[FLAME_FILE].file);
	if (!outputs_commit_extras(outputs, err))
		return false;
	if (!outputs->report.file)
		return true;

	struct view view = settings_view(settings, outputs->report.file);
	diff_print(diff, &view);
	return output_commit(&outputs->report, err);
}

static enum exit_code run(struct invocation *invocation)
{
	struct error err;
	struct sides sides;
	struct question question = { 0 };
	struct outputs outputs = { 0 };
	struct diff diff = { 0 };
	bool ok = sides_init(&sides, invocation, &err) && find_base(&sides, &err) &&
		  read_question(invocation, &question, &err) &&
		  outputs_open(&outputs, invocation, FILE_OPTIONS, &err) &&
		  sides_measure(&sides, &question.metric, 1, &err) &&
		  diff_init(&diff, &sides.comparison, question.ranks_by_total, &err) &&
		  write_all(&diff, &invocation->settings, &outputs, &err);
	enum exit_code code = sides_finish(&sides, ok, &err);

	outputs_abandon(&outputs);
	diff_deinit(&diff);
	sides_deinit(&sides);
	if (question.metric.layers)
		layers_deinit(&question.layers);
	return code;
}

const struct command diff_command = {
	.name = "diff",
	.usage = "BEFORE AFTER | BEFORE... --vs AFTER... [options]",
	.summary = "What changed between two builds, and is it more than noise?",
	.details = "Rows are ranked by their change in cost, which is the mean over a side's runs. "
		   "Low and\n"
		   "High bound the change. The largest regression is then followed down the call "
		   "tree.",
	.examples =
		"perfsift diff old.data new.data --flame diff.html\n"
		"perfsift diff old/*.data --vs new/*.data --split Renderer::drawFrame\n"
		"perfsift diff old.data new.data --base-symfs old/symbols --base-per 600 --per 540",
	.options =
		(const struct option[]){
			{ "sort", "COST", "compare functions by self (default) or total cost" },
			{ "split", "PATTERN", "compare the callees of this function" },
			{ "depth", "N", "levels of callees (default: 1)" },
			{ "rules", "FILE", "compare the layers of this rule file",
			  .is_input = true },
			{ "any-frame", NULL, "take the first layer that matches any frame" },
			{ "folded", "FILE", "also write differential folded stacks" },
			{ "flame", "FILE", "also write a red and blue flame graph, as HTML" },
			{ 0 },
		},
	.groups = { &side_options, REPORT_OPTIONS },
	.run = run,
};
