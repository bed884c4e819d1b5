#include "tests/fuzz/snapshot_mutator.h"

#include <fcntl.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "base/hash.h"
#include "profile/sources/snapshot/chunk.h"
#include "profile/sources/snapshot/section.h"
#include "tests/fuzz/sandbox.h"

enum { GROWTH = 64 };

/* One in CHANGE_ODDS each, and otherwise the contents change. */
enum change {
	CHANGE_FILE,
	CHANGE_TIMES,
	CHANGE_KIND,
	CHANGE_REPEAT,
	CHANGE_DROP,
	CHANGE_ODDS = 32
};

struct open_section {
	struct section header;
	struct buffer contents;
};

typedef ARRAY(struct open_section) open_sections;

static open_sections open_whole_sections(const uint8_t *bytes, size_t size)
{
	AUTO_CLOSE int fd = open(sandbox_input(bytes, size), O_RDONLY | O_CLOEXEC);
	open_sections sections = { 0 };
	struct section header;
	struct error err;

	for (uint64_t at = SNAPSHOT_HEADER_SIZE; section_read_header(fd, at, size, &header, &err);
	     at = section_end(&header)) {
		struct buffer contents = { 0 };

		if (section_read(fd, &header, &contents, &err))
			array_push(&sections, (struct open_section){ header, contents });
		else
			buffer_deinit(&contents);
	}
	return sections;
}

static void write_section(FILE *out, const struct open_section *section)
{
	struct section_packer packer = { 0 };

	section_write(out, &packer, section->header.kind, section->header.times,
		      &section->contents);
	section_packer_deinit(&packer);
}

/* Changes the decoded samples, since a longer number would shift every column after it. */
static void change_samples(struct buffer *contents, fuzz_mutator *plain)
{
	ARRAY(struct packed_sample) samples = { 0 };
	struct chunk_builder builder = { 0 };
	struct chunk_reader reader;

	for (chunk_reader_init(&reader, contents); chunk_reader_next(&reader);)
		array_push(&samples, reader.sample);
	if (samples.count)
		plain((uint8_t *)samples.items, samples.count * sizeof(*samples.items),
		      samples.count * sizeof(*samples.items));
	array_for_each (sample, &samples)
		chunk_builder_add(&builder, sample);
	contents->size = 0;
	chunk_builder_finish(&builder, contents);
	array_free(&samples);
}

static void change_contents(struct buffer *contents, fuzz_mutator *plain)
{
	buffer_reserve(contents, GROWTH);
	contents->size = plain((uint8_t *)contents->data, contents->size, contents->size + GROWTH);
}

static void write_changed(FILE *out, struct open_section *section, enum change change,
			  fuzz_mutator *plain)
{
	struct section *header = &section->header;
	struct buffer *contents = &section->contents;

	switch (change) {
	case CHANGE_DROP:
		return;
	case CHANGE_REPEAT:
		write_section(out, section);
		break;
	case CHANGE_TIMES:
		plain((uint8_t *)&header->times, sizeof(header->times), sizeof(header->times));
		break;
	case CHANGE_KIND:
		header->kind = header->checksum % (SECTION_END + 2);
		break;
	default:
		if (header->kind == SECTION_SAMPLES && change % 4)
			change_samples(contents, plain);
		else
			change_contents(contents, plain);
	}
	write_section(out, section);
}

size_t snapshot_mutate(uint8_t *bytes, size_t size, size_t room, unsigned seed, fuzz_mutator *plain)
{
	enum change change = seed % CHANGE_ODDS;
	open_sections sections = open_whole_sections(bytes, size);
	AUTO_FREE char *result = NULL;
	size_t result_size;
	FILE *out = open_memstream(&result, &result_size);

	REQUIRE(out);
	snapshot_write_header(out);
	for (size_t i = 0; i < sections.count; i++) {
		if (i == hash_u64(seed) % sections.count)
			write_changed(out, &sections.items[i], change, plain);
		else
			write_section(out, &sections.items[i]);
		buffer_deinit(&sections.items[i].contents);
	}
	array_free(&sections);
	REQUIRE(fclose(out) == 0);

	if (change == CHANGE_FILE || result_size > room || result_size == SNAPSHOT_HEADER_SIZE)
		return plain(bytes, size, room);
	memcpy(bytes, result, result_size);
	return result_size;
}
