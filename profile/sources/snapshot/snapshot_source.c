#include "profile/sources/snapshot/snapshot_source.h"

#include <inttypes.h>

#include "base/turns.h"
#include "base/workers.h"
#include "profile/sources/snapshot/snapshot_pass.h"
#include "profile/sources/snapshot/summary.h"

struct snapshot_run {
	struct summary summary;
	chunk_list chunks;
};

struct snapshot_source {
	struct profile profile;
	struct input *input;
	struct snapshot_reading reading;
	ARRAY(struct snapshot_run) runs;
	const struct snapshot_run *chosen;
	bool is_whole;
	struct error damage; /* that ended the opening, if it is not whole */
	bool was_windowed;
};

static struct snapshot_source *from_profile(struct profile *profile)
{
	return CONTAINER_OF(profile, struct snapshot_source, profile);
}

static bool read_snapshot(struct profile *profile, struct pass *pass, struct error *err)
{
	struct snapshot_source *self = from_profile(profile);

	self->was_windowed |= pass->to != UINT64_MAX;

	bool ok = snapshot_reading_run(&self->reading, pass, err);
	return input_check(self->input, err) && ok;
}

static void warn_of_snapshot(struct profile *profile, struct warnings *warnings)
{
	struct snapshot_source *self = from_profile(profile);
	const struct summary *summary = &self->chosen->summary;
	uint64_t damaged = self->reading.first_damaged;

	if (!self->is_whole && self->chosen == array_last(&self->runs))
		warn(warnings, WARN_DAMAGED_SNAPSHOT, .detail = self->damage.text);
	if (damaged != UINT64_MAX)
		warn(warnings, WARN_DAMAGED_SNAPSHOT_SAMPLES, .offset = damaged);
	array_for_each (warning, &summary->warnings.list)
		if (named_warning_applies(profile, warning_key(warning)))
			warnings_add(warnings, warning, NULL);
	if (self->was_windowed && summary->recordings > 1)
		warn(warnings, WARN_MERGED_WINDOW, .count = summary->recordings);
	named_warn_of_detail(profile, summary->detail, WARN_FROM_SNAPSHOT, warnings);
}

static void deinit_snapshot(struct profile *profile)
{
	struct snapshot_source *self = from_profile(profile);

	input_close(self->input);
	names_deinit(&self->reading.names);
	array_for_each (run, &self->runs) {
		summary_deinit(&run->summary);
		array_free(&run->chunks);
	}
	array_free(&self->runs);
}

/* It starts the next run, or replaces the summary of the last. */
static bool add_summary(struct snapshot_source *self, struct cursor contents)
{
	struct summary summary = { .times = TIME_RANGE_EMPTY };

	if (!summary_decode(&summary, contents) || summary.run > self->runs.count ||
	    summary.run + 1 < self->runs.count) {
		summary_deinit(&summary);
		return false;
	}
	array_extend(&self->runs, summary.run + 1);
	summary_deinit(&array_last(&self->runs)->summary);
	array_last(&self->runs)->summary = summary;
	return true;
}

/* Workers unpack the sections at once, and add them in turn. */
struct section_queue {
	struct snapshot_source *source;
	const struct context *context;
	chunk_list sections;
	ARRAY(size_t) task_ends; /* a task runs to the next names section: only those are slow */
	_Atomic size_t next;
	struct turns turns;
	atomic_bool has_failed;
	struct error *err;
};

struct unpacked_section {
	struct buffer contents;
	struct names_section names;
	bool ok;
	struct error err;
};

static void unpack_section(const struct section_queue *queue, const struct section *section,
			   struct unpacked_section *unpacked)
{
	struct buffer *contents = &unpacked->contents;

	unpacked->ok = section->kind == SECTION_SAMPLES ||
		       section_read(queue->source->reading.fd, section, contents, &unpacked->err);
	if (unpacked->ok && section->kind == SECTION_NAMES)
		names_section_read(&unpacked->names,
				   cursor_little_endian(contents->data, contents->size));
}

static bool add_contents(const struct section_queue *queue, const struct section *section,
			 struct unpacked_section *unpacked)
{
	struct snapshot_source *self = queue->source;
	const struct buffer *contents = &unpacked->contents;

	switch (section->kind) {
	case SECTION_SUMMARY:
		return add_summary(self, cursor_little_endian(contents->data, contents->size));
	case SECTION_NAMES:
		return names_add(&self->reading.names, &unpacked->names, self->reading.version,
				 queue->context);
	case SECTION_SAMPLES:
		if (self->runs.count)
			array_push(&array_last(&self->runs)->chunks, *section);
		return self->runs.count;
	default:
		return true;
	}
}

static bool add_section(const struct section_queue *queue, const struct section *section,
			struct unpacked_section *unpacked)
{
	if (!unpacked->ok)
		*queue->err = unpacked->err;
	return unpacked->ok && (add_contents(queue, section, unpacked) ||
				error_set(queue->err, ERROR_CORRUPT,
					  "the snapshot's section at byte %" PRIu64 " is malformed",
					  section->offset));
}

static bool add_sections(void *context, unsigned worker, struct error *err)
{
	struct section_queue *queue = context;
	struct unpacked_section unpacked = { 0 };

	(void)worker;
	(void)err;
	for (size_t task; !queue->has_failed && (task = queue->next++) < queue->task_ends.count;) {
		size_t first = task ? queue->task_ends.items[task - 1] : 0;

		unpack_section(queue, &queue->sections.items[first], &unpacked);
		turn_begin(&queue->turns, task);
		for (size_t i = first; i < queue->task_ends.items[task] && !queue->has_failed;
		     i++) {
			if (i > first)
				unpack_section(queue, &queue->sections.items[i], &unpacked);
			queue->has_failed =
				!add_section(queue, &queue->sections.items[i], &unpacked);
		}
		turn_end(&queue->turns);
	}
	buffer_deinit(&unpacked.contents);
	names_section_deinit(&unpacked.names);
	return true;
}

/* False if a header is damaged. Those before it are listed. */
static bool list_sections(struct section_queue *queue, uint64_t file_size, uint64_t *end)
{
	struct section section = { 0 };

	for (*end = SNAPSHOT_HEADER_SIZE; section.kind != SECTION_END;
	     *end = section_end(&section)) {
		if (!section_read_header(queue->source->reading.fd, *end, file_size, &section,
					 queue->err))
			return false;
		array_push(&queue->sections, section);
		if (section.kind == SECTION_NAMES || !queue->task_ends.count)
			array_push(&queue->task_ends, 0);
		*array_last(&queue->task_ends) = queue->sections.count;
	}
	return true;
}

static bool read_sections(struct snapshot_source *self, uint64_t file_size,
			  const struct context *context, struct error *err)
{
	enum { BYTES_WORTH_A_WORKER = 1 << 20 };
	struct section_queue queue = { .source = self, .context = context, .err = err };
	uint64_t offset;
	bool is_listed = list_sections(&queue, file_size, &offset);

	workers_run((unsigned)MIN(context->workers, file_size / BYTES_WORTH_A_WORKER + 1),
		    add_sections, &queue, err);
	array_free(&queue.sections);
	array_free(&queue.task_ends);
	if (!is_listed || queue.has_failed)
		return false;
	if (input_damage(self->input))
		return error_set(err, ERROR_CORRUPT, "%s", input_damage(self->input));
	if (!self->runs.count)
		return error_set(err, ERROR_CORRUPT, "the snapshot has no summary");
	return offset == file_size ||
	       error_set(err, ERROR_CORRUPT,
			 "something follows the snapshot's end at byte %" PRIu64
			 " (`pack` merges snapshots, `cat` does not)",
			 offset);
}

static int compare_chunks(const void *left, const void *right)
{
	const struct section *a = left;
	const struct section *b = right;

	return a->times.from != b->times.from ? COMPARE(a->times.from, b->times.from) :
						COMPARE(a->offset, b->offset);
}

static void choose_run(struct profile *profile, size_t index)
{
	struct snapshot_source *self = from_profile(profile);
	const struct summary *summary = &self->runs.items[index].summary;

	self->chosen = &self->runs.items[index];
	self->reading.chunks = self->chosen->chunks;
	self->reading.first_damaged = UINT64_MAX;
	self->was_windowed = false;
	profile->path = summary->path;
	profile->events.count = profile->facts.count = profile->gaps.count = 0;
	profile->has_time_blocks = summary->has_time_blocks;
	profile->elapsed = summary->elapsed;
	profile->has_times = summary->has_times;
	profile->lacks_sample_counts = summary->lacks_sample_counts;
	profile->has_inline_frames = summary->detail.has_inlined;
	profile->nameless_detail = summary->nameless_detail;
	profile->times = summary->times;
	profile->sample_records = summary->sample_records;
	profile->lost = summary->lost;
	profile->merged_recordings = summary->recordings;
	self->reading.has_waits_of_format_1 = false;
	array_for_each (event, &summary->events) {
		array_push(&profile->events, *event);
		self->reading.has_waits_of_format_1 |= event->is_wait && self->reading.version == 1;
	}
	array_for_each (fact, &summary->facts)
		array_push(&profile->facts, *fact);
	array_for_each (gap, &summary->gaps)
		array_push(&profile->gaps, *gap);
}

static bool load(struct snapshot_source *self, const struct context *context, struct error *err)
{
	uint64_t file_size;

	if (!input_make_seekable(self->input, err))
		return false;
	self->reading.fd = input_file(self->input, &file_size);
	if (!snapshot_check_header(self->reading.fd, &self->reading.version, err))
		return false;

	self->is_whole = read_sections(self, file_size, context, &self->damage);
	if (!self->is_whole && (self->damage.kind != ERROR_CORRUPT || !self->runs.count)) {
		*err = self->damage;
		return false;
	}
	array_for_each (run, &self->runs)
		array_sort(&run->chunks, compare_chunks);
	self->profile.run_count = self->runs.count;
	choose_run(&self->profile, 0);
	return true;
}

static struct profile *open_snapshot(struct input *input, const char *file,
				     const struct context *context, struct error *err)
{
	static const struct source_ops ops = { named_index, read_snapshot, warn_of_snapshot,
					       deinit_snapshot, choose_run };
	struct snapshot_source *self = mem_zeroed(1, sizeof(*self));

	(void)file;
	self->profile = (struct profile){ &ops, .format = "snapshot", .frames = context->frames };
	self->input = input;
	self->reading.profile = &self->profile;
	if (load(self, context, err))
		return &self->profile;
	profile_close(&self->profile);
	return NULL;
}

static bool recognizes(const uint8_t *head, size_t size)
{
	return size && memcmp(head, SNAPSHOT_MAGIC, MIN(size, (size_t)SNAPSHOT_MAGIC_SIZE)) == 0;
}

const struct source_kind snapshot_source_kind = { recognizes, open_snapshot };
