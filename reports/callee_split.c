#include "reports/callee_split.h"

#include <inttypes.h>

#include "base/str.h"
#include "base/text/utf8.h"
#include "query/row_table.h"

enum { NAME_CHARACTERS = 110 };

/* Borrowed. The patterns are plain substrings. */
struct callee_split_question {
	const char *function;
	const struct pattern *pattern;
	size_t depth;
	bool by_leaf;
	const struct pattern *noise;  /* of callee_split_noise_words */
	const struct pattern *anchor; /* NULL without a tail */
	uint64_t tail_nanoseconds;
};

struct count {
	uint64_t samples;
	uint64_t first_ordinal;
};

/* Byte strings, each with a count. */
struct key_counts {
	struct interner keys;
	ARRAY(struct count) counts;
};

struct callee_split {
	struct report report;
	struct callee_split_question question;
	uint64_t anchor_time; /* UINT64_MAX without one */
	uint64_t past_anchor;
	uint64_t hits;
	struct key_counts rows;
};

struct callee_split_part {
	const struct callee_split *self;
	struct matcher pattern;
	struct matcher noise;
	uint64_t past_anchor;
	struct key_counts paths; /* of frame ids, leaf first; empty for <self> and <none> */
};

/* What --leaf passes over. */
static const char *const noise_words[] = {
	"scudo",	   "malloc",	       "free",	   "operator new",
	"operator delete", "__aarch64_",       "@plt",	   "memmove",
	"memcpy",	   "memset",	       "__emutls", "pthread_",
	"shared_count",	   "__release_shared", "!!!",	   "std::__ndk1::",
};

static void counter_add(struct key_counts *counter, const void *key, size_t size,
			struct count added)
{
	uint32_t id = interner_add(&counter->keys, key, size);

	if (id == counter->counts.count)
		array_push(&counter->counts, (struct count){ 0, UINT64_MAX });
	counter->counts.items[id].samples += added.samples;
	counter->counts.items[id].first_ordinal =
		MIN(counter->counts.items[id].first_ordinal, added.first_ordinal);
}

static void counter_deinit(struct key_counts *counter)
{
	interner_deinit(&counter->keys);
	array_free(&counter->counts);
}

static bool apply_tail(struct callee_split *self, struct profile_scan *scan, struct error *err)
{
	const struct callee_split_question *question = &self->question;
	struct anchor anchor = { question->anchor, self->report.query.frames, true, true };

	if (!anchors_find(scan->anchors, &anchor, err))
		return false;
	if (anchor.is_found) {
		self->anchor_time = anchor.time;
		scan->window.from = saturating_sub(anchor.time, question->tail_nanoseconds);
	} else {
		warn(&self->report.query.result.warnings, WARN_NO_ANCHOR,
		     .name = pattern_describe(question->anchor));
	}
	return true;
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct callee_split *self = REPORT_OF(struct callee_split, query);

	/* The script's library gives one sample for a record, however many counters ride on it. */
	for (size_t i = 0; i < scan->profile->events.count; i++)
		if (scan->profile->events.items[i].is_added_counter)
			scan->events.slot_plus_one.items[i] = 0;
	return !self->question.anchor || apply_tail(self, scan, err);
}

static void *begin(struct query *query)
{
	const struct callee_split *self = REPORT_OF(struct callee_split, query);
	struct callee_split_part part = { self,
					  { self->question.pattern, query->frames },
					  { self->question.noise, query->frames } };

	return mem_copy(&part, sizeof(part));
}

static void add(void *state, const struct sample *sample)
{
	struct callee_split_part *part = state;
	const struct callee_split_question *question = &part->self->question;
	size_t depth = sample_depth_without_mark(sample, part->self->report.query.frames);
	size_t start, end;

	part->past_anchor += sample->time > part->self->anchor_time;
	if (question->by_leaf) {
		if (!matcher_test(&part->pattern, sample->frames[0]))
			return;
		for (start = 1; start < depth && matcher_test(&part->noise, sample->frames[start]);)
			start++;
		end = MIN(start + 1, depth);
	} else {
		end = matcher_outermost(&part->pattern, sample->frames, depth);
		if (end == depth)
			return;
		start = saturating_sub(end, question->depth);
	}
	counter_add(&part->paths, sample->frames + start, (end - start) * sizeof(uint32_t),
		    (struct count){ sample->cost.samples, sample->ordinal });
}

static void replace_all(struct buffer *text, const char *old, const char *new)
{
	AUTO_FREE char *original = buffer_release(text);
	const char *rest = original;

	for (const char *at; (at = strstr(rest, old)); rest = at + strlen(old)) {
		buffer_append(text, rest, (size_t)(at - rest));
		buffer_puts(text, new);
	}
	buffer_puts(text, rest);
}

static void append_short_name(struct buffer *key, const struct frame *frame)
{
	const char *full = frame->key.raw ? frame->full : "unknown";
	AUTO_BUFFER struct buffer name = { 0 };
	size_t characters = 0;

	buffer_append(&name, full, strcspn(full, "("));
	replace_all(&name, "MobileGL::", "");
	replace_all(&name, "MG_Backend::DirectVulkan::", "DV::");

	const char *start = buffer_text(&name);
	for (const char *at = start; *at; at += utf8_decode(at).size)
		if (++characters > NAME_CHARACTERS)
			start += utf8_decode(start).size;
	utf8_append_printable(key, start);
}

static void merge(struct query *query, void *state)
{
	struct callee_split *self = REPORT_OF(struct callee_split, query);
	struct callee_split_part *part = state;
	AUTO_BUFFER struct buffer key = { 0 };

	for (size_t i = 0; i < part->paths.counts.count; i++) {
		const struct interned *path = &part->paths.keys.entries.items[i];
		const uint32_t *frames = path->bytes;

		key.size = 0;
		if (!path->size)
			buffer_puts(&key, self->question.by_leaf ? "<none>" : "<self>");
		for (size_t at = path->size / sizeof(*frames); at--;) {
			append_short_name(&key, frame_table_get(query->frames, frames[at]));
			buffer_puts(&key, at ? " > " : "");
		}
		counter_add(&self->rows, buffer_text(&key), key.size, part->paths.counts.items[i]);
		self->hits += part->paths.counts.items[i].samples;
	}
	self->past_anchor += part->past_anchor;
	matcher_deinit(&part->pattern);
	matcher_deinit(&part->noise);
	counter_deinit(&part->paths);
	free(part);
}

static void leave(struct query *query, struct profile_scan *scan)
{
	uint64_t count = REPORT_OF(struct callee_split, query)->past_anchor;

	(void)scan;
	if (count)
		warn(&query->result.warnings, WARN_PAST_ANCHOR, .count = count);
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct key_counts *rows = context;
	uint32_t a = *(const uint32_t *)left;
	uint32_t b = *(const uint32_t *)right;
	int order = COMPARE(rows->counts.items[b].samples, rows->counts.items[a].samples);

	if (!order)
		order = COMPARE(rows->counts.items[a].first_ordinal,
				rows->counts.items[b].first_ordinal);
	return order ? order :
		       strcmp(interner_string(&rows->keys, a), interner_string(&rows->keys, b));
}

static void print(struct report *report)
{
	struct callee_split *self = REPORT_OF(struct callee_split, report);
	size_t count = self->rows.counts.count;
	uint64_t total = report_total(report)->cost.samples;
	AUTO_FREE uint32_t *order = mem_zeroed(count, sizeof(*order));
	AUTO_BUFFER struct buffer function = { 0 };

	for (uint32_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(*order), compare_rows, &self->rows);

	utf8_append_printable(&function, self->question.function);
	fprintf(report->view.out, "samples=%" PRIu64 " in '%s'=%" PRIu64 " (%.1f%%)\n", total,
		buffer_text(&function), self->hits, percent_of(self->hits, total));
	for (size_t i = 0; i < count && i < report->view.top; i++)
		fprintf(report->view.out, "%6.2f%%  %s\n",
			percent_of(self->rows.counts.items[order[i]].samples, total),
			interner_string(&self->rows.keys, order[i]));
}

static void deinit(struct report *report)
{
	counter_deinit(&REPORT_OF(struct callee_split, report)->rows);
}

static bool compile(struct settings *settings, const char *text, struct pattern **pattern,
		    struct error *err)
{
	/* Python finds the empty string in every name. */
	const char *anything = "re:^";

	*pattern = settings_compile(settings, *text ? &text : &anything, 1,
				    *text ? PATTERN_PLAIN_SUBSTRING : PATTERN_FOR_FRAMES, err);
	return *pattern != NULL;
}

static bool read_tail(struct request *request, struct callee_split_question *question,
		      struct error *err)
{
	const char *anchor_text = args_string(&request->args, "anchor");
	struct pattern *anchor = NULL;
	double milliseconds = 0;

	if (!args_number(&request->args, "tail-ms", false, &milliseconds, err) ||
	    (milliseconds > 0 &&
	     !compile(&request->settings, anchor_text ? anchor_text : "retrace::retraceCall",
		      &anchor, err)))
		return false;
	question->anchor = anchor;
	question->tail_nanoseconds = (uint64_t)MIN(milliseconds * 1e6, 1e18);
	return true;
}

struct report *callee_split_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .print = print, .deinit = deinit };
	struct settings *settings = &request->settings;
	const struct args *args = &request->args;
	const char *thread = args_string(args, "thread");
	struct callee_split_question question = { .depth = 1, .by_leaf = args_flag(args, "leaf") };
	struct pattern *function;

	if (args->words.count != 3) {
		error_format(err, ERROR_USAGE, "callee-split takes DATA SYMFS FUNCTION");
		return NULL;
	}
	request->recordings.count = 1;
	settings->symbols.symfs = args->words.items[1];
	settings->events.off_cpu = OFF_CPU_MIXED;
	question.function = args->words.items[2];
	question.noise = settings_compile(settings, noise_words, COUNT_OF(noise_words),
					  PATTERN_PLAIN_SUBSTRING, err);
	if (args_flag(args, "top") && !strtoul(args_string(args, "top"), NULL, 10))
		request->top = 0;
	if (!question.noise || !compile(settings, question.function, &function, err) ||
	    (thread && *thread && !compile(settings, thread, &settings->selection.thread, err)) ||
	    !args_count(args, "depth", 1, UINT32_MAX, &question.depth, err) ||
	    !read_tail(request, &question, err))
		return NULL;
	question.pattern = function;

	struct callee_split *self = report_create(sizeof(*self), &ops,
						  (struct projection){
							  .coverage = COVERS_RECORDED_EVENTS,
							  .needs_callers = true,
							  .needs_index = question.anchor != NULL,
							  .enter = enter,
							  .begin = begin,
							  .add = add,
							  .merge = merge,
							  .leave = leave,
						  });
	self->question = question;
	self->anchor_time = UINT64_MAX;
	return &self->report;
}
