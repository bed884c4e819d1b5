/* The native half of the baseline: it gives one sample for each call, as structs. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "lib/simpleperf/reader.h"

enum { BATCH_SAMPLES = 8192 };

struct chain_entry {
	uint64_t ip;
	uint64_t vaddr_in_file; /* this and the next are Python's Symbol */
	const char *symbol_name;
};

struct entry_list {
	uint32_t count;
	struct chain_entry *entries;
};

struct id_list {
	const uint32_t *ids;
	uint32_t count;
};

struct sample_file {
	struct simpleperf_reader *reader;
	struct simpleperf_sample samples[BATCH_SAMPLES];
	size_t sample_count;
	size_t position;
	/* By id. Like the rest, they last until the process ends. */
	const char **texts;
	struct chain_entry *frames;
	struct id_list *chains;
	size_t text_count, frame_count, chain_count;
	struct entry_list current;
};

struct sample_file *open_file(const char *path);
const struct simpleperf_sample *next_sample(struct sample_file *file);
const uint64_t *current_symbol(const struct sample_file *file);
const struct entry_list *current_chain(const struct sample_file *file);

static void *resized(void *old, size_t size)
{
	void *items = realloc(old, size + 1);

	if (!items)
		errx(2, "out of memory");
	return items;
}

static void *kept(const void *bytes, size_t size)
{
	void *copy = resized(NULL, size);

	return size ? memcpy(copy, bytes, size) : copy;
}

struct sample_file *open_file(const char *path)
{
	struct sample_file *file = resized(NULL, sizeof(*file));

	*file = (struct sample_file){ .reader = perfsift_simpleperf_create(),
				      .chains =
					      kept(&(struct id_list){ 0 }, sizeof(struct id_list)),
				      .chain_count = 1 };
	file->current.entries = resized(NULL, UINT16_MAX * sizeof(struct chain_entry));
	if (!perfsift_simpleperf_open(file->reader, path, &(struct simpleperf_description){ 0 }) ||
	    !perfsift_simpleperf_configure(
		    file->reader,
		    &(struct simpleperf_options){ .merges_java_methods = true, .demangles = true }))
		errx(2, "%s", perfsift_simpleperf_error(file->reader));
	return file;
}

static void add_frames(struct sample_file *file, const struct simpleperf_batch *batch)
{
	const char *texts = batch->texts.data;
	const struct simpleperf_frame *frames = batch->frames.data;
	size_t count = batch->frames.size / sizeof(*frames);

	file->texts = resized(file->texts, (file->text_count + batch->texts.size) * sizeof(char *));
	for (size_t at = 0; at < batch->texts.size; at += strlen(texts + at) + 1)
		file->texts[file->text_count++] = kept(texts + at, strlen(texts + at) + 1);
	file->frames = resized(file->frames, (file->frame_count + count) * sizeof(*file->frames));
	for (size_t i = 0; i < count; i++)
		file->frames[file->frame_count++] =
			(struct chain_entry){ .ip = frames[i].ip,
					      .vaddr_in_file = frames[i].vaddr_in_file,
					      .symbol_name = file->texts[frames[i].symbol_name] };
}

static void add_chains(struct sample_file *file, const struct simpleperf_batch *batch)
{
	const uint32_t *frames = batch->chain_frames.data;
	const struct simpleperf_chain *chains = batch->chains.data;
	size_t count = batch->chains.size / sizeof(*chains);

	file->chains = resized(file->chains, (file->chain_count + count) * sizeof(*file->chains));
	for (size_t i = 0, start = 0; i < count; start = chains[i++].end) {
		struct id_list trunk = file->chains[chains[i].trunk];
		size_t own = chains[i].end - start, shared = chains[i].shared;
		uint32_t *ids = resized(NULL, (own + shared) * sizeof(*ids));

		for (size_t at = 0; at < own + shared; at++)
			ids[at] = at < own ? frames[start + at] :
					     trunk.ids[trunk.count - shared + at - own];
		file->chains[file->chain_count++] =
			(struct id_list){ ids, (uint32_t)(own + shared) };
	}
}

const struct simpleperf_sample *next_sample(struct sample_file *file)
{
	if (++file->position >= file->sample_count) {
		struct simpleperf_batch batch;

		if (!perfsift_simpleperf_read(file->reader, file->samples, BATCH_SAMPLES, &batch))
			errx(2, "%s", perfsift_simpleperf_error(file->reader));
		if (!batch.sample_count)
			return NULL;
		add_frames(file, &batch);
		add_chains(file, &batch);
		file->sample_count = batch.sample_count;
		file->position = 0;
	}

	const struct simpleperf_sample *sample = &file->samples[file->position];
	file->current.count = file->chains[sample->callers].count;
	for (uint32_t i = 0; i < file->current.count; i++)
		file->current.entries[i] = file->frames[file->chains[sample->callers].ids[i]];
	return sample;
}

const uint64_t *current_symbol(const struct sample_file *file)
{
	return &file->frames[file->samples[file->position].leaf].vaddr_in_file;
}

const struct entry_list *current_chain(const struct sample_file *file)
{
	return &file->current;
}
