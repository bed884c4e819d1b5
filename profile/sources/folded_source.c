#include "profile/sources/folded_source.h"

#include "base/interner.h"
#include "base/str.h"
#include "profile/sources/folded_line.h"
#include "profile/sources/folded_roots.h"
#include "profile/sources/line_stream.h"
#include "profile/sources/named.h"

/* Lines without a count that may stand above the first stack, as a title and a header do. */
enum { TITLE_LINES_MAX = 8 };

struct folded_source {
	struct profile profile;
	struct line_stream lines;

	/* From the first pass, which validates every line. */
	size_t titles;
	size_t stacks;
	size_t cut_line; /* the last, if it is not whole; else 0 */
	uint64_t total;
	uint64_t rounded_down; /* lines */
	bool has_callers;
	double rounding_error; /* that whole counts would have, in sum */
	bool has_fractions;    /* that matter, so weights are in millionths */
	bool has_inlined;
	bool has_native_roots;

	struct interner words;
	ARRAY(uint32_t) frame_by_word;
	ARRAY(uint32_t) stack;
	struct frame_roles roles;
};

static struct folded_source *from_profile(struct profile *profile)
{
	return CONTAINER_OF(profile, struct folded_source, profile);
}

/* The frame that `fold` would write as this word. Edits the word. */
static struct frame_key key_of_word(char *word)
{
	static const struct {
		const char *text;
		uint32_t flag;
	} suffixes[] = { { "_[k]", FRAME_KERNEL },
			 { "_[j]", FRAME_JIT },
			 { "_[i]", FRAME_WAS_INLINED } };
	struct frame_key key = { word };

	for (size_t i = 0; i < COUNT_OF(suffixes) && !key.flags; i++) {
		if (str_ends_with(word, suffixes[i].text)) {
			word[strlen(word) - strlen(suffixes[i].text)] = '\0';
			key.flags = suffixes[i].flag;
		}
	}
	if (str_equal(word, FRAME_TRUNCATED_NAME)) {
		key.flags |= FRAME_MARK;
	} else if (!*word || str_equal(word, "[unknown]")) {
		key.raw = NULL;
	} else if (word[0] == '[' && word[1] != '[' && str_ends_with(word, "]") &&
		   strstr(word, ".so") && !strchr(word, '/')) {
		word[strlen(word) - 1] = '\0';
		key = (struct frame_key){ .binary = word + 1, .flags = key.flags };
	}
	return key;
}

static uint32_t frame_of_word(struct folded_source *self, const char *word, size_t length)
{
	uint32_t id = interner_add(&self->words, word, length);

	if (id == self->frame_by_word.count) {
		AUTO_FREE char *copy = mem_strndup(word, length);
		array_push(&self->frame_by_word,
			   frame_table_add(self->profile.frames, key_of_word(copy)));
	}
	return self->frame_by_word.items[id];
}

static void name_stack(struct folded_source *self, const char *text, struct sample *sample)
{
	struct frame_table *frames = self->profile.frames;
	const char *end = text + strlen(text);

	self->stack.count = 0;
	for (const char *semicolon; (semicolon = memrchr(text, ';', (size_t)(end - text)));
	     end = semicolon)
		if (end > semicolon + 1)
			array_push(&self->stack, frame_of_word(self, semicolon + 1,
							       (size_t)(end - semicolon - 1)));

	AUTO_FREE char *first_word = mem_strndup(text, (size_t)(end - text));
	sample->thread = sample->process = frame_table_label(frames, first_word);

	struct frame_key root = key_of_word(first_word);
	root.flags |= FRAME_FIRST_WORD;
	array_push(&self->stack, frame_table_add(frames, root));
	sample->frames = self->stack.items;
	sample->depth = self->stack.count;
	sample->truncation = folded_judge_stack(&self->roles, sample, self->has_native_roots);
}

static struct cost cost_of(const struct folded_source *self, const struct folded_line *line)
{
	if (self->has_fractions)
		return (struct cost){ .samples = line->whole + (line->millionths != 0),
				      .weight = line->whole * FOLDED_MILLION + line->millionths };

	uint64_t rounded = line->whole + (line->millionths >= FOLDED_MILLION / 2);
	return (struct cost){ .samples = rounded, .weight = rounded };
}

static bool read_folded(struct profile *profile, struct pass *pass, struct error *err)
{
	struct folded_source *self = from_profile(profile);
	struct sample_sink sink = { pass };
	struct folded_line line;

	line_stream_rewind(&self->lines);
	for (char *text; line_stream_next(&self->lines, &text, err);) {
		if (!text || self->lines.line_number == self->cut_line)
			return true;
		if (folded_line_parse(text, &line) != FOLDED_STACK)
			continue;

		struct sample sample = { 0, self->lines.line_number, cost_of(self, &line), -1, -1,
					 -1 };
		if (!sample.cost.samples)
			continue;
		name_stack(self, line.stack, &sample);
		if (sink_wants(&sink, &sample))
			sink_deliver(&sink, &sample);
	}
	return false;
}

static void warn_of_folded(struct profile *profile, struct warnings *warnings)
{
	struct folded_source *self = from_profile(profile);
	const char *damage = input_damage(self->lines.input);

	if (damage)
		warn(warnings, WARN_TEXT_DAMAGED, .detail = damage);
	else if (self->cut_line)
		warn(warnings, WARN_TEXT_CUT_OFF, .offset = self->cut_line);
	if (self->titles)
		warn(warnings, WARN_SKIPPED_LINES, .count = self->titles);
	if (self->rounding_error > 0)
		warn(warnings, self->has_fractions ? WARN_FRACTIONAL_COUNTS : WARN_ROUNDED_COUNTS);
	named_warn_of_detail(profile, (struct named_detail){ self->has_inlined }, WARN_FROM_FOLDED,
			     warnings);
}

static void deinit_folded(struct profile *profile)
{
	struct folded_source *self = from_profile(profile);

	line_stream_deinit(&self->lines);
	interner_deinit(&self->words);
	array_free(&self->frame_by_word);
	array_free(&self->stack);
	frame_roles_deinit(&self->roles);
}

/* Gives what is wrong with the stack, or NULL. */
static const char *validate_stack(struct folded_source *self, const struct folded_line *line)
{
	size_t callers = 0;

	for (const char *at = line->stack; (at = strchr(at, ';')); at++)
		callers++;
	self->stacks++;
	self->has_callers |= callers > 0;
	self->has_native_roots = self->has_native_roots || folded_has_native_root(line->stack);
	self->rounding_error +=
		(double)MIN(line->millionths, FOLDED_MILLION - line->millionths) / FOLDED_MILLION;
	self->rounded_down += line->millionths && line->millionths < FOLDED_MILLION / 2;
	self->has_inlined = self->has_inlined || strstr(line->stack, "_[i]");
	self->total = saturating_add(self->total, cost_of(self, line).samples);
	if (self->total == UINT64_MAX)
		return "the counts add up to more than 64 bits hold";
	return callers < NAMED_MAX_DEPTH ? NULL : "the stack has more than a million frames";
}

/* Gives what is wrong with a line of any form, or NULL. */
static const char *validate_line(struct folded_source *self, char *text)
{
	bool has_semicolon = strchr(text, ';');
	struct folded_line line;
	enum folded_form form = folded_line_parse(text, &line);

	if (self->lines.is_unfinished && self->has_callers &&
	    (form == FOLDED_NO_COUNT || input_damage(self->lines.input))) {
		self->cut_line = self->lines.line_number;
		return NULL;
	}
	switch (form) {
	case FOLDED_STACK:
		if (!has_semicolon && str_ends_with(line.stack, " ="))
			return "it gives a value, as a tracepoint does; `perf script` needs -F "
			       "+time,+event";
		return validate_stack(self, &line);
	case FOLDED_NO_COUNT:
		if (!self->stacks && !has_semicolon && ++self->titles <= TITLE_LINES_MAX)
			return NULL;
		return "it does not end in a space and a count";
	case FOLDED_TWO_COUNTS:
		self->has_callers |= has_semicolon;
		return "it ends in two numbers, so it is either a differential line or a name that "
		       "ends in a number; give `diff` a file for each side, or join that number to "
		       "its name";
	case FOLDED_BAD_COUNT:
		self->has_callers |= has_semicolon;
		return "the count is negative or too large";
	default:
		return NULL;
	}
}

/*
 * Any text can have a line that ends in a number. Only a line with a caller, as in `a;b 1`, shows
 * that it is meant as stacks, so errors before one also say that the format is unknown.
 */
static bool validate(struct folded_source *self, struct error *err)
{
	static const char not_folded[] = "not a recording, nor folded stacks";
	const char *fault = NULL;
	char *text;

	do {
		if (!line_stream_next(&self->lines, &text, err))
			return !self->has_callers && error_wrap(err, "%s", not_folded);
	} while (text && !(fault = validate_line(self, text)));

	if (fault) {
		error_format(err, ERROR_CORRUPT, "line %zu: %s", self->lines.line_number, fault);
		return !self->has_callers && error_wrap(err, "%s", not_folded);
	}
	if (self->has_callers || (self->stacks && !self->titles))
		return true;
	return error_set(err, ERROR_UNSUPPORTED, "%s: no line is of the form `root;leaf COUNT`",
			 not_folded);
}

/*
 * A stray fraction must not give a file another unit than its siblings have. So counts are rounded,
 * unless that would move shares: by 1%, and by more than a single count's rounding does among ten.
 */
static void choose_unit(struct folded_source *self)
{
	double total = (double)self->total;

	self->has_fractions =
		self->rounding_error > total / 100 && (self->rounding_error > 0.5 || total < 10);
	if (self->has_fractions)
		self->total += self->rounded_down;
}

struct profile *folded_open(const struct line_stream *lines, const struct context *context,
			    struct error *err)
{
	static const struct source_ops ops = { named_index, read_folded, warn_of_folded,
					       deinit_folded };
	struct folded_source *self = mem_zeroed(1, sizeof(*self));
	struct profile *profile = &self->profile;

	self->lines = *lines;
	*profile = (struct profile){ &ops, .format = "folded", .frames = context->frames,
				     .lacks_sample_counts = true, .times = TIME_RANGE_EMPTY };
	if (!validate(self, err)) {
		profile_close(profile);
		return NULL;
	}
	choose_unit(self);
	profile->sample_records = self->total;
	self->roles.table = profile->frames;
	array_push(&profile->events,
		   (struct profile_event){ "folded", "folded",
					   self->has_fractions ? "millionths" : "samples",
					   self->has_callers ? "unknown" : "none",
					   .samples = self->total, .measures_running = true });
	return profile;
}
