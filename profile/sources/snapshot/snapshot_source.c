#include "profile/sources/snapshot/snapshot_source.h"

#include <inttypes.h>

#include "profile/sources/snapshot/snapshot_pass.h"
#include "profile/sources/snapshot/summary.h"

struct snapshot_source {
	struct profile profile;
	struct input *input;
	struct snapshot_reading reading;
	struct summary summary;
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
	return snapshot_reading_run(&self->reading, pass, err);
}

static void warn_of_snapshot(struct profile *profile, struct warnings *warnings)
{
	struct snapshot_source *self = from_profile(profile);
	const struct summary *summary = &self->summary;
	uint64_t damaged = self->reading.first_damaged;

	if (!self->is_whole)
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
	array_free(&self->reading.chunks);
	summary_deinit(&self->summary);
}

static bool replace_summary(struct snapshot_source *self, struct cursor contents)
{
	struct summary summary = { .times = TIME_RANGE_EMPTY };
	bool ok = summary_decode(&summary, contents);

	summary_deinit(ok ? &self->summary : &summary);
	if (ok)
		self->summary = summary;
	return ok;
}

static bool add_section(struct snapshot_source *self, const struct section *section,
			const struct context *context, struct error *err)
{
	AUTO_BUFFER struct buffer contents = { 0 };

	if (section->kind == SECTION_SAMPLES) {
		array_push(&self->reading.chunks, *section);
		return true;
	}
	if (!section_read(self->reading.fd, section, &contents, err))
		return false;

	struct cursor bytes = cursor_little_endian(contents.data, contents.size);
	if ((section->kind == SECTION_SUMMARY && !replace_summary(self, bytes)) ||
	    (section->kind == SECTION_NAMES && !names_decode(&self->reading.names, bytes, context)))
		return error_set(err, ERROR_CORRUPT,
				 "the snapshot's section at byte %" PRIu64 " is malformed",
				 section->offset);
	return true;
}

static bool read_sections(struct snapshot_source *self, uint64_t file_size,
			  const struct context *context, struct error *err)
{
	struct section section = { 0 };
	uint64_t offset = SNAPSHOT_HEADER_SIZE;

	for (; section.kind != SECTION_END; offset = section_end(&section))
		if (!section_read_header(self->reading.fd, offset, file_size, &section, err) ||
		    !add_section(self, &section, context, err))
			return false;
	if (input_damage(self->input))
		return error_set(err, ERROR_CORRUPT, "%s", input_damage(self->input));
	if (!self->summary.events.count)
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

static void adopt_summary(struct profile *profile, const struct summary *summary)
{
	profile->has_times = summary->has_times;
	profile->lacks_sample_counts = summary->lacks_sample_counts;
	profile->times = summary->times;
	profile->sample_records = summary->sample_records;
	profile->lost = summary->lost;
	profile->merged_recordings = summary->recordings;
	array_for_each (event, &summary->events)
		array_push(&profile->events, *event);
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
	if (!snapshot_check_header(self->reading.fd, err))
		return false;

	self->is_whole = read_sections(self, file_size, context, &self->damage);
	if (!self->is_whole &&
	    (self->damage.kind != ERROR_CORRUPT || !self->summary.events.count)) {
		*err = self->damage;
		return false;
	}
	array_sort(&self->reading.chunks, compare_chunks);
	adopt_summary(&self->profile, &self->summary);
	return true;
}

static struct profile *open_snapshot(struct input *input, const char *file,
				     const struct context *context, struct error *err)
{
	static const struct source_ops ops = { named_index, read_snapshot, warn_of_snapshot,
					       deinit_snapshot };
	struct snapshot_source *self = mem_zeroed(1, sizeof(*self));

	(void)file;
	self->profile = (struct profile){ &ops, .format = "snapshot", .frames = context->frames };
	self->input = input;
	self->reading.profile = &self->profile;
	self->reading.first_damaged = UINT64_MAX;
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
