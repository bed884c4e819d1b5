#include "reports/shared/sample_spool.h"

#include <string.h>

#include "base/file.h"
#include "base/lock.h"

/* So many runs stay in memory in any case, which spares most recordings the file. */
enum { RESIDENT_RUNS = 4, SAMPLES_PER_READ = 128 };

/* The samples of one origin in one run. */
struct spooled_stretch {
	const struct timed_sample *resident; /* or NULL */
	uint64_t offset;		     /* in the file, otherwise */
	size_t count;
};

struct spooled_origin {
	struct origin_summary summary;
	ARRAY(struct spooled_stretch) stretches;
};

struct sample_spool {
	pthread_mutex_t lock;
	ARRAY(struct spooled_origin) origins;
	ARRAY(struct timed_sample *) resident_runs;
	int fd;
	uint64_t file_size;
	bool lacks_room;
	bool has_failed;
	struct error error;
};

struct sample_spool *sample_spool_create(void)
{
	struct sample_spool spool = { .lock = PTHREAD_MUTEX_INITIALIZER, .fd = -1 };

	return mem_copy(&spool, sizeof(spool));
}

void sample_spool_destroy(struct sample_spool *spool)
{
	if (!spool)
		return;
	array_for_each (origin, &spool->origins)
		array_free(&origin->stretches);
	array_free(&spool->origins);
	array_for_each (run, &spool->resident_runs)
		free(*run);
	array_free(&spool->resident_runs);
	file_close_at(&spool->fd);
	free(spool);
}

static int compare_samples(const void *left, const void *right)
{
	const struct timed_sample *a = left, *b = right;

	if (a->origin != b->origin)
		return COMPARE(a->origin, b->origin);
	return timed_sample_precedes(a, b) ? -1 : timed_sample_precedes(b, a);
}

static bool write_run(struct sample_spool *spool, const timed_samples *samples)
{
	size_t size = samples->count * sizeof(*samples->items);
	struct error ignored;

	if (spool->resident_runs.count < RESIDENT_RUNS || spool->lacks_room)
		return false;
	if (spool->fd < 0)
		spool->fd = file_open_scratch(&ignored);
	spool->lacks_room = spool->fd < 0 || !file_write(spool->fd, samples->items, size, &ignored);
	spool->file_size += size;
	return !spool->lacks_room;
}

static void add_stretch(struct sample_spool *spool, const struct timed_sample *samples,
			struct spooled_stretch stretch)
{
	array_extend(&spool->origins, (size_t)samples->origin + 1);

	struct spooled_origin *origin = &spool->origins.items[samples->origin];
	array_push(&origin->stretches, stretch);
	for (size_t i = 0; i < stretch.count; i++)
		origin->summary.weight = saturating_add(origin->summary.weight, samples[i].weight);
	if (!timed_sample_precedes(&samples[stretch.count - 1], &origin->summary.last))
		origin->summary.last = samples[stretch.count - 1];
}

void sample_spool_add(struct sample_spool *spool, timed_samples *samples)
{
	if (!samples->count)
		return;
	array_sort(samples, compare_samples);

	LOCK_UNTIL_RETURN(&spool->lock);
	uint64_t offset = spool->file_size;
	struct timed_sample *run = samples->items;

	if (!write_run(spool, samples))
		array_push(&spool->resident_runs,
			   run = mem_copy(run, samples->count * sizeof(*run)));
	for (size_t first = 0, end = 0; first < samples->count; first = end) {
		while (end < samples->count && run[end].origin == run[first].origin)
			end++;
		add_stretch(spool, &run[first],
			    (struct spooled_stretch){
				    .resident = run == samples->items ? NULL : &run[first],
				    .offset = offset + first * sizeof(*run),
				    .count = end - first });
	}
	samples->count = 0;
}

struct origin_summary sample_spool_summary(const struct sample_spool *spool, uint32_t origin)
{
	return spool->origins.items[origin].summary;
}

struct open_stretch {
	struct spooled_stretch rest;
	size_t next;
	size_t count;
	struct timed_sample samples[];
};

static bool refill(struct sample_spool *spool, struct open_stretch *stretch)
{
	struct spooled_stretch *rest = &stretch->rest;
	size_t count = MIN(rest->count, (size_t)SAMPLES_PER_READ);
	size_t size = count * sizeof(*stretch->samples);

	if (!count || spool->has_failed)
		return false;
	if (rest->resident) {
		memcpy(stretch->samples, rest->resident, size);
		rest->resident += count;
	} else {
		error_format(&spool->error, ERROR_IO, "it is cut off");
		spool->has_failed = file_read_at(spool->fd, stretch->samples, size, rest->offset,
						 &spool->error) != (ssize_t)size;
	}
	rest->offset += size;
	rest->count -= count;
	stretch->next = 0;
	stretch->count = count;
	return !spool->has_failed;
}

static void queue_or_close(struct spool_reader *reader, struct open_stretch *stretch)
{
	if (stretch->next == stretch->count && !refill(reader->spool, stretch)) {
		free(stretch);
		return;
	}

	const struct timed_sample *next = &stretch->samples[stretch->next];
	heap_push(&reader->stretches, (struct heap_entry){ .key = next->time,
							   .tie_break = next->tie_break,
							   .item = stretch });
}

struct spool_reader spool_reader_open(struct sample_spool *spool, const uint32_t *origins,
				      size_t count)
{
	struct spool_reader reader = { .spool = spool };

	for (size_t i = 0; i < count; i++) {
		array_for_each (whole, &spool->origins.items[origins[i]].stretches) {
			size_t room = MIN(whole->count, (size_t)SAMPLES_PER_READ);
			struct open_stretch *stretch =
				mem_alloc(sizeof(*stretch) + room * sizeof(*stretch->samples));

			*stretch = (struct open_stretch){ .rest = *whole };
			queue_or_close(&reader, stretch);
		}
	}
	return reader;
}

bool spool_reader_next(struct spool_reader *reader, struct timed_sample *sample)
{
	struct heap_entry first;

	if (!heap_pop(&reader->stretches, UINT64_MAX, &first)) {
		heap_deinit(&reader->stretches);
		return false;
	}

	struct open_stretch *stretch = first.item;
	*sample = stretch->samples[stretch->next++];
	queue_or_close(reader, stretch);
	return true;
}

uint64_t spool_reader_next_time(const struct spool_reader *reader)
{
	return reader->stretches.entries.count ? reader->stretches.entries.items[0].key :
						 UINT64_MAX;
}

bool sample_spool_check(const struct sample_spool *spool, struct error *err)
{
	if (!spool->has_failed)
		return true;
	*err = spool->error;
	return error_wrap(err, "the scratch file in %s", file_scratch_folder());
}
