#include "ingest/recording.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/heap.h"
#include "base/lock.h"
#include "base/str.h"
#include "ingest/container.h"
#include "ingest/record_scanner.h"

/*
 * The scanner stays this far ahead: enough that no worker waits, and little enough that its blocks
 * are still in the CPU cache.
 */
enum { READY_BYTES_WANTED = 4 << 20, READY_BLOCKS_WANTED = 64 };

struct recording {
	struct header header;
	struct processes *processes;
	struct block_store store;
	ARRAY(struct input *) inputs;
	struct record_scanner *scanner;

	pthread_mutex_t lock; /* guards all that follows */
	pthread_cond_t changed;
	struct heap ready;
	size_t ready_bytes;
	uint64_t readied;
	ARRAY(struct block *) taken;
	bool is_scanning;
	bool at_end;

	bool is_indexed;
	ARRAY(struct block *) index;
};

static bool open_directory_files(struct recording *recording, const char *path, struct error *err)
{
	for (unsigned number = 0;; number++) {
		AUTO_FREE char *sibling = mem_printf("%s.%u", path, number);
		if (!file_is_regular(sibling)) {
			if (!number)
				warn(&recording->header.warnings, WARN_MISSING_DATA_FILES);
			return true;
		}

		struct input *input = input_open(sibling, err);
		if (!input)
			return error_wrap(err, "%s", path_basename(sibling));
		array_push(&recording->inputs, input);
	}
}

static uint64_t total_size(const struct recording *recording)
{
	uint64_t total = 0;

	array_for_each (input, &recording->inputs) {
		uint64_t size;
		input_file(*input, &size);
		total += size;
	}
	return total;
}

static void note_scanned(struct recording *recording, struct block *block)
{
	if (!block) {
		recording->at_end = true;
		return;
	}
	heap_push(&recording->ready, (struct heap_entry){ .key = block->times.to,
							  .tie_break = recording->readied++,
							  .item = block });
	recording->ready_bytes += block->size;
}

static struct block *pop_ready(struct recording *recording, uint64_t ending_by)
{
	struct heap_entry entry;

	if (!heap_pop(&recording->ready, ending_by, &entry))
		return NULL;
	struct block *block = entry.item;
	recording->ready_bytes -= block->size;
	return block;
}

static bool scan_one_block(struct recording *recording, struct error *err)
{
	struct block *block;
	bool ok = record_scanner_next_block(recording->scanner, &block, err);

	note_scanned(recording, block);
	return ok;
}

static bool start(struct recording *recording, const char *path, struct progress *progress,
		  struct error *err)
{
	struct header *header = &recording->header;

	if (!container_read(recording->inputs.items[0], header, err) ||
	    (header->is_directory && !open_directory_files(recording, path, err)))
		return false;

	header->facts.modified_at = input_modified_at(recording->inputs.items[0]);
	progress_restart(progress, total_size(recording));
	recording->scanner = record_scanner_create(
		&(struct record_scanner_parts){ .header = header,
						.processes = recording->processes,
						.store = &recording->store,
						.inputs = recording->inputs.items,
						.input_count = recording->inputs.count,
						.progress = progress });
	if (!scan_one_block(recording, err))
		return false;
	header->is_frozen = true;
	return true;
}

struct recording *recording_open(struct input *input, const char *path, struct progress *progress,
				 struct error *err)
{
	struct recording *recording = mem_table(sizeof(*recording));

	header_init(&recording->header);
	recording->processes = processes_create();
	block_store_init(&recording->store);
	array_push(&recording->inputs, input);
	pthread_mutex_init(&recording->lock, NULL);
	pthread_cond_init(&recording->changed, NULL);
	if (start(recording, path, progress, err))
		return recording;
	recording_close(recording);
	return NULL;
}

void recording_close(struct recording *recording)
{
	if (!recording)
		return;
	for (struct block *block; (block = pop_ready(recording, UINT64_MAX));)
		block_store_drop(&recording->store, block);
	array_for_each (block, &recording->index)
		block_store_drop(&recording->store, *block);
	heap_deinit(&recording->ready);
	array_free(&recording->taken);
	array_free(&recording->index);
	record_scanner_destroy(recording->scanner);
	block_store_deinit(&recording->store);
	array_for_each (input, &recording->inputs)
		input_close(*input);
	array_free(&recording->inputs);
	processes_destroy(recording->processes);
	header_deinit(&recording->header);
	free(recording);
}

struct header *recording_header(struct recording *recording)
{
	return &recording->header;
}

struct processes *recording_processes(struct recording *recording)
{
	return recording->processes;
}

uint64_t recording_samples_of(const struct recording *recording, size_t event)
{
	return record_scanner_samples_of(recording->scanner, event);
}

/* Each block is read once, so process states older than the oldest block are not needed. */
static void prune_processes(struct recording *recording)
{
	uint64_t oldest = record_scanner_oldest_version(recording->scanner);

	array_for_each (entry, &recording->ready.entries)
		oldest = MIN(oldest, ((const struct block *)entry->item)->version_floor);
	array_for_each (block, &recording->taken)
		oldest = MIN(oldest, (*block)->version_floor);
	processes_prune_before(recording->processes, oldest);
}

/* Called with the lock held. Releases it while scanning. */
static bool take_turn_at_scanning(struct recording *recording, struct error *err)
{
	struct block *block;

	recording->is_scanning = true;
	pthread_mutex_unlock(&recording->lock);
	bool ok = record_scanner_next_block(recording->scanner, &block, err);
	pthread_mutex_lock(&recording->lock);
	recording->is_scanning = false;
	note_scanned(recording, block);
	if (processes_have_doubled(recording->processes))
		prune_processes(recording);
	pthread_cond_broadcast(&recording->changed);
	return ok;
}

bool recording_take_block(struct recording *recording, struct block **block, struct error *err)
{
	LOCK_UNTIL_RETURN(&recording->lock);

	for (*block = NULL;;) {
		if (!recording->at_end && !recording->is_scanning &&
		    recording->ready_bytes < READY_BYTES_WANTED &&
		    recording->ready.entries.count < READY_BLOCKS_WANTED) {
			if (!take_turn_at_scanning(recording, err))
				return false;
			continue;
		}
		*block = pop_ready(recording, UINT64_MAX);
		if (*block)
			array_push(&recording->taken, *block);
		if (*block || recording->at_end)
			return true;
		pthread_cond_wait(&recording->changed, &recording->lock);
	}
}

static void remove_from_taken(struct recording *recording, const struct block *block)
{
	LOCK_UNTIL_RETURN(&recording->lock);
	size_t i = 0;

	while (recording->taken.items[i] != block)
		i++;
	recording->taken.items[i] = recording->taken.items[--recording->taken.count];
}

void recording_give_back(struct recording *recording, struct block *block)
{
	remove_from_taken(recording, block);
	block_store_drop(&recording->store, block);
}

void recording_put_back(struct recording *recording)
{
	array_for_each (block, &recording->taken)
		note_scanned(recording, *block);
	recording->taken.count = 0;
}

bool recording_index(struct recording *recording, uint64_t keep_last, struct error *err)
{
	struct block *block;

	while (!recording->at_end) {
		if (!scan_one_block(recording, err))
			return false;

		uint64_t wanted_from =
			saturating_sub(recording->header.counts.sample_times.to, keep_last);
		while (wanted_from && (block = pop_ready(recording, wanted_from - 1)))
			block_store_drop(&recording->store, block);
	}
	array_reserve(&recording->index, recording->ready.entries.count);
	while ((block = pop_ready(recording, UINT64_MAX)))
		array_push(&recording->index, block);
	recording->is_indexed = true;
	return true;
}

struct block **recording_blocks(struct recording *recording, size_t *count)
{
	*count = recording->index.count;
	return recording->is_indexed ? recording->index.items : NULL;
}

bool recording_check_inputs(const struct recording *recording, struct error *err)
{
	array_for_each (input, &recording->inputs)
		if (!input_check(*input, err))
			return false;
	return true;
}

uint64_t recording_lost(const struct recording *recording)
{
	const struct header *header = &recording->header;

	/* perf repeats the total of its LOST records as LOST_SAMPLES, so the two are not added. */
	return saturating_add(MAX(header->counts.lost_records, header->counts.lost_samples),
			      header->facts.samples_lost_in_recorder);
}

static void warn_of_losses(const struct recording *recording, struct warnings *warnings)
{
	const struct recording_counts *counts = &recording->header.counts;
	uint64_t lost = recording_lost(recording);

	if (lost)
		warn(warnings, counts->lost_records ? WARN_LOST_RECORDS : WARN_LOST_SAMPLES,
		     .count = lost, .total = saturating_add(lost, counts->sample_records));
	if (counts->throttles)
		warn(warnings, WARN_THROTTLED, .count = counts->throttles);
}

void recording_warn(const struct recording *recording, uint64_t malformed_samples,
		    struct warnings *warnings)
{
	const struct recording_counts *counts = &recording->header.counts;
	uint64_t malformed = counts->malformed_records + malformed_samples;

	warnings_merge(warnings, &recording->header.warnings, NULL);
	if (malformed)
		warn(warnings, WARN_SHORT_RECORDS, .count = malformed);
	if (counts->stray_samples)
		warn(warnings, WARN_STRAY_SAMPLES, .count = counts->stray_samples);
	warn_of_losses(recording, warnings);
	if (counts->late_records)
		warn(warnings, WARN_OUT_OF_ORDER, .count = counts->late_records);
	if (counts->unknown_records)
		warn(warnings, WARN_UNKNOWN_PARTS, .count = counts->unknown_records);
	if (counts->trace_bytes)
		warn(warnings, WARN_HARDWARE_TRACE);
}
