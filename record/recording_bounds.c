#include "record/recording_bounds.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "ingest/features.h"

struct perf_file_section {
	uint64_t offset;
	uint64_t size;
};

struct perf_file_header {
	uint64_t magic;
	uint64_t size;
	uint64_t attr_size;
	struct perf_file_section attrs;
	struct perf_file_section data;
	struct perf_file_section event_types;
	unsigned long first_features;
};

static bool read_at(int fd, void *bytes, size_t size, uint64_t offset)
{
	struct error ignored;

	return file_read_at(fd, bytes, size, offset, &ignored) == (ssize_t)size;
}

void recording_bounds_widen(const char *path, struct time_range running)
{
	const unsigned long bit = 1UL << FEATURE_SAMPLE_TIMES;
	AUTO_CLOSE int fd = open(path, O_RDWR | O_CLOEXEC);
	struct perf_file_header header;
	struct perf_file_section section;
	struct time_range stored;

	if (fd < 0 || !read_at(fd, &header, sizeof(header), 0) || !header.data.size ||
	    !(header.first_features & bit))
		return;

	size_t index = (size_t)__builtin_popcountl(header.first_features & (bit - 1));
	if (!read_at(fd, &section, sizeof(section),
		     header.data.offset + header.data.size + index * sizeof(section)) ||
	    section.size != sizeof(stored) || !read_at(fd, &stored, sizeof(stored), section.offset))
		return;
	if (stored.from)
		time_range_join(&running, stored);
	/* Should this fail, the recording only ends at its last record. */
	(void)!pwrite(fd, &running, sizeof(running), (off_t)section.offset);
}
