/* What users type, and names. */
#include "base/numbers.h"
#include "base/str.h"
#include "base/text/utf8.h"
#include "cli/command.h"
#include "cli/commands.h"
#include "cli/commands/batch/batch_file.h"
#include "cli/commands/batch/shell_words.h"
#include "ingest/event_identity.h"
#include "query/ranges/range_file.h"
#include "query/rules/layers.h"
#include "reports/batch/manifest.h"
#include "reports/format/name_fit.h"
#include "reports/gate/gate_rules.h"
#include "symbolize/names/names.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/target.h"

enum { NAMES_MAX = 8 };

static void run_rules(const struct fuzz_input *input)
{
	const char *path = sandbox_input(input->bytes, input->size);
	struct layers layers;
	struct gate_rules rules = { 0 };
	struct settings settings = { 0 };
	struct run_plan plan = { 0 };
	struct error err;

	if (layers_load(&layers, path, &err))
		layers_deinit(&layers);
	if (gate_rules_plan(&rules, path, input->variant ? RULES_FOR_COMPARING : RULES_FOR_BUDGETS,
			    &settings, &plan, &err))
		gate_rules_check_unit(&rules, "ns", &err);
	gate_rules_deinit(&rules);
	settings_deinit(&settings);
}

static void run_ranges(const struct fuzz_input *input)
{
	struct range_file file = { 0 };
	struct error err;

	if (!range_file_from_memory(&file, input->bytes, input->size, &err))
		return;
	array_for_each (row, &file.rows)
		REQUIRE(row->start <= row->end);
	range_file_deinit(&file);

	/* Times that parse must also be safe to compute with. */
	AUTO_FREE char *recording = sandbox_path("binary_cache/story.data");
	AUTO_FREE char *command = mem_printf("%s --within %s", input->variant ? "spans" : "fold",
					     sandbox_input(input->bytes, input->size));
	sandbox_report(command, recording);
}

static void check_quoting(const string_list *words)
{
	AUTO_BUFFER struct buffer line = { 0 };
	struct arena arena = { 0 };
	string_list again = { 0 };
	struct error err;

	array_for_each (word, words)
		shell_append_word(&line, *word);
	REQUIRE(shell_split(buffer_text(&line), &arena, &again, &err));
	REQUIRE(again.count == words->count);
	for (size_t i = 0; i < again.count; i++)
		REQUIRE(str_equal(again.items[i], words->items[i]));
	array_free(&again);
	arena_deinit(&arena);
}

static bool names_a_file_to_read(const struct args *args)
{
	return args_flag(args, "proguard-mapping") || args_flag(args, "rules") ||
	       args_flag(args, "within");
}

/* Options are understood, but no report is made: it could write anywhere. */
static void understand(const string_list *words)
{
	struct error err;
	struct command_options options;
	struct args args;
	struct invocation invocation;
	const struct command *command = command_find(words->items[0], &err);

	if (!command)
		return;
	command_options_init(&options, command);
	if (args_parse(&args, options.groups, words->items + 1, words->count - 1, &err) &&
	    !names_a_file_to_read(&args)) {
		invocation_init(&invocation, command, words->items + 1, words->count - 1, &err);
		invocation_deinit(&invocation);
	}
	args_deinit(&args);
}

static void run_batch(const struct fuzz_input *input)
{
	struct batch_file file = { 0 };
	struct warnings warnings = { 0 };
	struct error err;

	if (batch_file_load(&file, sandbox_input(input->bytes, input->size), &warnings, &err)) {
		array_for_each (line, &file.lines) {
			if (line->fault)
				continue;
			check_quoting(&line->words);
			understand(&line->words);
		}
	}
	batch_file_deinit(&file);
	warnings_deinit(&warnings);
}

static void run_manifest(const struct fuzz_input *input)
{
	AUTO_FREE char *text = mem_strndup((const char *)input->bytes, input->size);
	struct interner files = { 0 };

	manifest_list_files(text, &files);
	for (uint32_t id = 0; id < interner_count(&files); id++) {
		const char *name = interner_string(&files, id);

		REQUIRE(strcspn(name, "/") + 1 >= strlen(name) && name[strspn(name, "./")]);
	}
	interner_deinit(&files);
}

/* A symbol on each line. They then share a narrow column. */
static void run_names(const struct fuzz_input *input)
{
	AUTO_FREE char *text = mem_strndup((const char *)input->bytes, input->size);
	struct fitted_name column[NAMES_MAX];
	struct arena arena = { 0 };
	size_t count = 0;

	for (char *rest = text; rest && count < NAMES_MAX; count++) {
		AUTO_FREE char *raw = mem_strdup(strsep(&rest, "\n"));
		AUTO_FREE char *full = name_demangle(raw);
		AUTO_BUFFER struct buffer printable = { 0 };

		free(name_qualify(full));
		free(name_stabilize(full));
		event_names_agree(raw, event_generic_name(raw, VENDOR_INTEL, &arena));
		utf8_append_printable(&printable, full);
		column[count] = (struct fitted_name){ arena_strdup(&arena, buffer_text(&printable)),
						      input->size % 40 };
	}
	name_fit_all(column, count, "...", &arena);
	arena_deinit(&arena);
}

/* A pattern, then a symbol on each line. */
static void run_patterns(const struct fuzz_input *input)
{
	AUTO_FREE char *text = mem_strndup((const char *)input->bytes, input->size);
	char *rest = text;
	AUTO_FREE char *first = mem_strdup(strsep(&rest, "\n"));
	const char *texts[] = { first };
	struct error err;
	struct pattern *pattern = pattern_compile(texts, 1, (enum pattern_use)input->variant, &err);
	struct naming naming = { 0 };
	struct frame_table *frames = frame_table_create(&naming);

	while (pattern && rest) {
		const char *raw = strsep(&rest, "\n");
		uint32_t id = frame_table_add(frames, (struct frame_key){ raw, "/lib/libc.so.6" });

		if (input->variant == PATTERN_FOR_TEXT)
			pattern_matches_text(pattern, raw);
		else
			pattern_matches_frame(pattern, frame_table_get(frames, id));
	}
	frame_table_destroy(frames);
	pattern_destroy(pattern);
}

const struct fuzz_target text_targets[] = {
	{ "rules", run_rules, 2 },
	{ "ranges", run_ranges, 2 },
	{ "batch", run_batch },
	{ "manifest", run_manifest },
	{ "names", run_names },
	{ "patterns", run_patterns, PATTERN_PLAIN_SUBSTRING + 1 },
	{ 0 },
};
