/*
 * lengthen file|pipe|zstd TIMES INPUT OUTPUT
 *
 * Repeats the records of an uncompressed perf.data with shifted times, as a file, in pipe mode,
 * or as a file like those of `perf record -z`.
 */
#include <err.h>
#include <stdio.h>
#include <zstd.h>

#include "base/file.h"
#include "base/str.h"
#include "ingest/container.h"
#include "ingest/features.h"
#include "ingest/record_stream.h"

enum { SLICE_SIZE = 60000, PLAIN_STEP = 1 << 20, FEATURE_COMPRESSED = 27 };

struct section {
	uint64_t offset;
	uint64_t size;
};

struct file_header {
	char magic[8];
	uint64_t size;
	uint64_t attr_stride;
	struct section attrs, data, event_types;
	uint64_t features[4];
};

struct job {
	struct header header;
	struct input *input;
	struct file_header layout;
	FILE *out;
	ZSTD_CCtx *zstd; /* or NULL */
	struct buffer plain;
	struct error error;
};

static void check(struct job *job, bool ok)
{
	if (!ok)
		errx(2, "%s", job->error.text);
}

/* The caller frees it. */
static void *load(struct job *job, struct section section)
{
	uint64_t file_size;
	int fd = input_file(job->input, &file_size);

	if (section.size > file_size)
		errx(2, "the input is damaged");
	void *bytes = mem_zeroed(section.size, 1);
	check(job, file_read_at(fd, bytes, section.size, section.offset, &job->error) >= 0);
	return bytes;
}

static void copy(struct job *job, struct section section)
{
	AUTO_FREE void *bytes = load(job, section);
	fwrite(bytes, 1, section.size, job->out);
}

static void begin_record(struct job *job, uint32_t type, size_t body_size)
{
	struct perf_event_header header = { type, 0, (uint16_t)(sizeof(header) + body_size) };
	fwrite(&header, sizeof(header), 1, job->out);
}

static void flush(struct job *job)
{
	ZSTD_inBuffer in = { job->plain.data, job->plain.size, 0 };
	char slice[SLICE_SIZE];

	if (!job->zstd && in.size)
		fwrite(in.src, 1, in.size, job->out);
	for (size_t left = job->zstd && in.size; left;) {
		ZSTD_outBuffer out = { slice, sizeof(slice), 0 };

		left = ZSTD_compressStream2(job->zstd, &out, &in, ZSTD_e_flush);
		if (ZSTD_isError(left))
			errx(2, "%s", ZSTD_getErrorName(left));
		begin_record(job, RECORD_COMPRESSED, out.pos);
		fwrite(slice, 1, out.pos, job->out);
	}
	job->plain.size = 0;
}

/* 0 for a record with no time. */
static size_t time_offset(const struct events *events, const struct record *record)
{
	if (record->type >= RECORD_ATTR)
		return 0;
	if (record->type != PERF_RECORD_SAMPLE)
		return events_read_trailer(events, record).time_offset;

	const struct event *event = events_of_sample(events, record);
	return event && event->layout.time + sizeof(uint64_t) <= record->size ? event->layout.time :
										0;
}

/* Returns the range of the times as they were. */
static struct time_range write_records(struct job *job, uint64_t shift)
{
	struct time_range times = TIME_RANGE_EMPTY;
	struct record_stream stream;

	record_stream_init(&stream, job->input, job->header.data_start, job->header.data_end, false,
			   &job->header.warnings, &job->error);
	for (struct record record; record_stream_next(&stream, &record);) {
		size_t at = time_offset(&job->header.events, &record);
		uint64_t time = at ? load_u64(record.bytes + at, false) : 0;

		if (record.type == RECORD_FINISHED_ROUND) {
			flush(job);
			begin_record(job, record.type, 0);
		} else if (time || !shift) {
			buffer_append(&job->plain, record.bytes, record.size);
		}
		if (time) {
			time_range_include(&times, time);
			time += shift;
			memcpy(job->plain.data + job->plain.size - record.size + at, &time,
			       sizeof(time));
		}
		if (job->plain.size >= PLAIN_STEP)
			flush(job);
	}
	check(job, !stream.failed);
	flush(job);
	record_stream_deinit(&stream);
	return times;
}

static void write_repeats(struct job *job, unsigned long count)
{
	uint64_t length = time_range_length(write_records(job, 0)) + 1;

	for (unsigned long i = 1; i < count; i++)
		write_records(job, i * length);
}

static bool has_feature(const struct job *job, unsigned feature)
{
	return job->layout.features[feature / 64] >> feature % 64 & 1;
}

static size_t features_below(const struct job *job, unsigned limit)
{
	size_t count = 0;

	for (unsigned feature = 0; feature < limit; feature++)
		count += has_feature(job, feature);
	return count;
}

/* The caller frees it. */
static struct section *load_feature_table(struct job *job)
{
	return load(job, (struct section){ job->header.data_end,
					   features_below(job, 256) * sizeof(struct section) });
}

static void write_build_id_records(struct job *job, struct section section)
{
	AUTO_FREE uint8_t *entries = load(job, section);
	const uint32_t type = RECORD_BUILD_ID;

	for (size_t at = 0, size; at + RECORD_HEADER_SIZE <= section.size; at += size) {
		size = MAX(record_at(entries + at, false).size, (size_t)RECORD_HEADER_SIZE);
		memcpy(entries + at, &type, sizeof(type));
	}
	fwrite(entries, 1, section.size, job->out);
}

static void write_pipe(struct job *job, unsigned long count)
{
	const struct file_header *layout = &job->layout;
	const uint64_t header_size = 16;
	AUTO_FREE struct section *features = load_feature_table(job);

	fwrite(layout->magic, sizeof(layout->magic), 1, job->out);
	fwrite(&header_size, sizeof(header_size), 1, job->out);
	for (uint64_t at = 0; at < layout->attrs.size; at += layout->attr_stride) {
		struct section attr = { layout->attrs.offset + at,
					layout->attr_stride - sizeof(attr) };
		AUTO_FREE struct section *ids =
			load(job, (struct section){ attr.offset + attr.size, sizeof(*ids) });

		begin_record(job, RECORD_ATTR, attr.size + ids->size);
		copy(job, attr);
		copy(job, *ids);
	}
	for (uint64_t feature = FEATURE_HOSTNAME; feature <= FEATURE_ARCH; feature++) {
		if (!has_feature(job, feature))
			continue;
		begin_record(job, RECORD_FEATURE,
			     sizeof(feature) + features[features_below(job, feature)].size);
		fwrite(&feature, sizeof(feature), 1, job->out);
		copy(job, features[features_below(job, feature)]);
	}
	if (has_feature(job, FEATURE_BUILD_IDS))
		write_build_id_records(job, features[features_below(job, FEATURE_BUILD_IDS)]);
	write_repeats(job, count);
}

/* A compressed file gains the feature that says so, which perf needs. */
static void write_features(struct job *job)
{
	const uint32_t compression[] = { 0, 1, 1, 1, 64 << 20 };
	AUTO_FREE struct section *old = load_feature_table(job);
	size_t old_count = features_below(job, 256);
	size_t added_at = job->zstd ? features_below(job, FEATURE_COMPRESSED) : SIZE_MAX;
	size_t count = old_count + (job->zstd != NULL);
	uint64_t offset = (uint64_t)ftello(job->out) + count * sizeof(struct section);

	for (size_t i = 0; i < count; i++) {
		struct section moved = { offset, i == added_at ? sizeof(compression) :
								 old[i - (i > added_at)].size };
		fwrite(&moved, sizeof(moved), 1, job->out);
		offset += moved.size;
	}
	for (size_t i = 0; i < count; i++) {
		if (i == added_at)
			fwrite(compression, sizeof(compression), 1, job->out);
		else
			copy(job, old[i - (i > added_at)]);
	}
}

static void write_file(struct job *job, unsigned long count)
{
	struct file_header layout = job->layout;

	copy(job, (struct section){ 0, layout.data.offset });
	write_repeats(job, count);
	layout.data.size = (uint64_t)ftello(job->out) - layout.data.offset;
	layout.features[0] |= (uint64_t)(job->zstd != NULL) << FEATURE_COMPRESSED;
	write_features(job);
	rewind(job->out);
	fwrite(&layout, sizeof(layout), 1, job->out);
}

static void open_input(struct job *job, const char *path)
{
	const struct recording_facts *facts = &job->header.facts;

	header_init(&job->header);
	job->input = input_open(path, &job->error);
	check(job, job->input && container_read(job->input, &job->header, &job->error));
	if (facts->is_pipe_mode || facts->swap || job->header.warnings.list.count)
		errx(2, "%s is not a whole file in this machine's byte order", path);
	check(job, events_prepare(&job->header.events, facts->by_simpleperf, false, &job->error));

	AUTO_FREE struct file_header *layout = load(job, (struct section){ 0, sizeof(*layout) });
	job->layout = *layout;
	if (has_feature(job, FEATURE_COMPRESSED))
		errx(2, "%s is compressed", path);
}

int main(int argc, char **argv)
{
	struct job job = { 0 };
	unsigned long count = argc == 5 ? strtoul(argv[2], NULL, 10) : 0;

	if (!count || !(str_equal(argv[1], "file") || str_equal(argv[1], "pipe") ||
			str_equal(argv[1], "zstd")))
		errx(2, "usage: lengthen file|pipe|zstd TIMES INPUT OUTPUT");
	open_input(&job, argv[3]);
	job.out = fopen(argv[4], "w");
	if (!job.out)
		err(2, "%s", argv[4]);
	if (str_equal(argv[1], "zstd")) {
		job.zstd = ZSTD_createCCtx();
		ZSTD_CCtx_setParameter(job.zstd, ZSTD_c_compressionLevel, 1);
	}
	if (str_equal(argv[1], "pipe"))
		write_pipe(&job, count);
	else
		write_file(&job, count);
	if (ferror(job.out) || fclose(job.out) != 0)
		err(2, "%s", argv[4]);

	ZSTD_freeCCtx(job.zstd);
	buffer_deinit(&job.plain);
	header_deinit(&job.header);
	input_close(job.input);
	return 0;
}
