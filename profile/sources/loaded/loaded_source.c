#include "profile/sources/loaded/loaded_source.h"

#include "base/buffer.h"
#include "profile/sources/loaded/columns_pass.h"
#include "symbolize/image.h"

/* Stacks differ by which functions were expanded into their inlined calls. */
struct expansion {
	struct buffer key;
	struct sample_columns *columns; /* or NULL */
};

struct loaded_source {
	struct profile profile;
	struct profile *recording;
	struct expansion plain;
	struct expansion latest; /* of those that expand any */
};

static struct loaded_source *from_profile(struct profile *profile)
{
	return CONTAINER_OF(profile, struct loaded_source, profile);
}

static void update_counts(struct loaded_source *self)
{
	const struct profile *recording = self->recording;
	struct profile *profile = &self->profile;

	profile->events.count = 0;
	array_for_each (event, &recording->events)
		array_push(&profile->events, *event);
	profile->times = recording->times;
	profile->sample_records = recording->sample_records;
	profile->lost = recording->lost;
}

static bool index_loaded(struct profile *profile, uint64_t keep_last, unsigned workers,
			 struct error *err)
{
	struct loaded_source *self = from_profile(profile);

	(void)keep_last;
	if (self->plain.columns || self->latest.columns)
		return true;

	bool ok = self->recording->ops->index(self->recording, UINT64_MAX, workers, err);
	update_counts(self);
	return ok;
}

/* Any loading has met all of the recording's functions, so the frame table then has the answer. */
static bool expands_nothing(const struct loaded_source *self)
{
	const struct symbolizer *symbolizer = self->profile.symbolizer;

	array_for_each (image, &symbolizer->images)
		if (*image && (*image)->expands_all_functions)
			return false;
	if (!symbolizer->expands_function)
		return true;
	for (uint32_t id = 0; id < frame_table_count(symbolizer->frames); id++)
		if (symbolizer->expands_function(frame_table_get(symbolizer->frames, id)))
			return false;
	return self->plain.columns || self->latest.columns;
}

/* Its columns are NULL unless they were loaded with the expansion that is now asked for. */
static struct expansion *current_expansion(struct loaded_source *self)
{
	const struct symbolizer *symbolizer = self->profile.symbolizer;
	struct expansion *latest = &self->latest;
	AUTO_BUFFER struct buffer key = { 0 };

	if (expands_nothing(self))
		return &self->plain;
	buffer_append(&key, &symbolizer->expands_function, sizeof(symbolizer->expands_function));
	for (size_t i = 0; i < symbolizer->images.count; i++)
		if (symbolizer->images.items[i] &&
		    symbolizer->images.items[i]->expands_all_functions)
			buffer_append(&key, &i, sizeof(i));
	if (key.size != latest->key.size || memcmp(key.data, latest->key.data, key.size) != 0) {
		sample_columns_destroy(latest->columns);
		latest->columns = NULL;
		latest->key.size = 0;
		buffer_append(&latest->key, key.data, key.size);
	}
	return latest;
}

static bool columns_can_answer(const struct pass *pass)
{
	return !pass->needs_addresses && !pass->needs_wakers && !pass->needs_fields &&
	       pass->order != ORDER_BY_TIME;
}

static bool read_loaded(struct profile *profile, struct pass *pass, struct error *err)
{
	struct loaded_source *self = from_profile(profile);
	struct expansion *expansion = current_expansion(self);

	if (pass->counts)
		symbol_hits_forget(profile->symbolizer);
	/* A search may end at its first samples, so only the pass that counts is worth a loading.
	 */
	if (!columns_can_answer(pass) || (!expansion->columns && !pass->counts))
		return self->recording->ops->read(self->recording, pass, err);
	if (!expansion->columns)
		expansion->columns = sample_columns_load(self->recording, pass->workers, err);

	struct sample_columns *columns = expansion->columns;
	if (columns && !self->plain.columns && expands_nothing(self)) {
		self->plain.columns = columns;
		expansion->columns = NULL;
	}
	return columns && columns_pass_run(columns, profile, pass, err);
}

static void warn_of_loaded(struct profile *profile, struct warnings *warnings)
{
	struct profile *recording = from_profile(profile)->recording;

	recording->ops->add_warnings(recording, warnings);
}

static void deinit_loaded(struct profile *profile)
{
	struct loaded_source *self = from_profile(profile);

	sample_columns_destroy(self->plain.columns);
	sample_columns_destroy(self->latest.columns);
	buffer_deinit(&self->latest.key);
	profile_close(self->recording);
}

struct profile *loaded_profile_create(struct profile *profile)
{
	static const struct source_ops ops = { .index = index_loaded,
					       .read = read_loaded,
					       .add_warnings = warn_of_loaded,
					       .deinit = deinit_loaded };

	if (!profile->symbolizer)
		return profile;

	struct loaded_source *self = mem_zeroed(1, sizeof(*self));
	self->recording = profile;
	self->profile = (struct profile){ .ops = &ops,
					  .context = profile->context,
					  .file = profile->file,
					  .holds_samples = true,
					  .run_count = profile->run_count,
					  .path = profile->path,
					  .format = profile->format,
					  .frames = profile->frames,
					  .symbolizer = profile->symbolizer,
					  .nameless_detail = profile->nameless_detail,
					  .has_times = profile->has_times };
	array_for_each (fact, &profile->facts)
		array_push(&self->profile.facts, *fact);
	update_counts(self);
	return &self->profile;
}
