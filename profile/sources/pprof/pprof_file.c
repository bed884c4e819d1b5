#include "profile/sources/pprof/pprof_file.h"

#include "base/numbers.h"

enum { FILE_BYTES_MAX = 1 << 30, ENTRIES_MAX = 1 << 24, READ_STEP = 256 << 10 };

static bool is_message(uint64_t number)
{
	return number <= PROFILE_STRING || number == PROFILE_PERIOD_TYPE;
}

bool pprof_recognizes(const uint8_t *head, size_t size)
{
	enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_BITS = 3 };
	struct cursor message = cursor_little_endian(head, size);
	struct protobuf_field field;
	size_t fields = 0;
	bool is_binary = false;

	for (size_t i = 0; i < size; i++)
		is_binary |= head[i] < '\t';
	/* The head may end inside a field. */
	for (; cursor_left(&message); fields += protobuf_next(&message, &field)) {
		unsigned number = head[message.pos] >> WIRE_BITS;
		unsigned wire = head[message.pos] % (1 << WIRE_BITS);

		if (!number || number > PROFILE_DOC_URL ||
		    (wire != (is_message(number) ? WIRE_BYTES : WIRE_VARINT) &&
		     (number != PROFILE_COMMENT || wire != WIRE_BYTES)))
			return false;
	}
	return is_binary && fields;
}

bool pprof_is_own_export(const uint8_t *head, size_t size)
{
	/* The strings "", "samples" and "count", and then at once the first type. */
	static const char start[] = "\062\000\062\007samples\062\005count\012";

	return size >= sizeof(start) - 1 && memcmp(head, start, sizeof(start) - 1) == 0;
}

struct pprof_numbers pprof_numbers_of(struct pprof_file *file, struct cursor message)
{
	struct pprof_numbers numbers = { 0 };

	for (struct protobuf_field field; protobuf_next(&message, &field);)
		if (field.number < PPROF_NUMBERS)
			numbers.of[field.number] = field.value;
	file->is_malformed |= message.failed;
	return numbers;
}

const char *pprof_string(struct pprof_file *file, uint64_t index)
{
	file->is_malformed |= index >= file->strings.count;
	return index < file->strings.count ? file->strings.items[index] : "";
}

size_t pprof_find(struct pprof_file *file, const struct pprof_table *table, uint64_t id)
{
	size_t index = (size_t)map_get(&table->index_plus_one, id) - 1;

	file->is_malformed |= index == SIZE_MAX;
	return index;
}

static void add_entry(struct pprof_file *file, struct pprof_table *table, struct cursor message)
{
	uint64_t *known = map_at(&table->index_plus_one, pprof_numbers_of(file, message).of[1]);

	/* Two files that were joined read as one message, in which every id stands twice. */
	file->is_malformed |= *known != 0;
	array_push(&table->entries, message);
	*known = table->entries.count;
}

static void add_field(struct pprof_file *file, const struct protobuf_field *field)
{
	switch (field->number) {
	case PROFILE_SAMPLE_TYPE:
		array_push(&file->sample_types, field->bytes);
		break;
	case PROFILE_MAPPING:
		add_entry(file, &file->mappings, field->bytes);
		break;
	case PROFILE_LOCATION:
		add_entry(file, &file->locations, field->bytes);
		break;
	case PROFILE_FUNCTION:
		add_entry(file, &file->functions, field->bytes);
		break;
	case PROFILE_STRING:
		array_push(&file->strings, arena_text(&file->arena, (const char *)field->bytes.data,
						      field->bytes.size));
		break;
	case PROFILE_DURATION:
		file->duration = field->value;
		break;
	case PROFILE_DEFAULT_SAMPLE_TYPE:
		file->default_type = field->value;
		break;
	default:
		break;
	}
}

static bool read_bytes(struct buffer *bytes, struct input *input, struct error *err)
{
	for (ssize_t got = READ_STEP; got == READ_STEP; bytes->size += (size_t)got) {
		if (bytes->size >= FILE_BYTES_MAX)
			return error_set(err, ERROR_UNSUPPORTED,
					 "a pprof file may have at most 1 GiB, uncompressed");
		got = input_read(input, buffer_reserve(bytes, READ_STEP), READ_STEP, err);
		if (got < 0)
			return false;
	}
	/* Names usually come last, so there is nothing to save of a damaged file. */
	return input_check(input, err) &&
	       (!input_damage(input) || error_set(err, ERROR_CORRUPT, "%s", input_damage(input)));
}

bool pprof_file_read(struct pprof_file *file, struct input *input, struct error *err)
{
	if (!read_bytes(&file->bytes, input, err))
		return false;

	struct cursor message = cursor_little_endian(file->bytes.data, file->bytes.size);
	size_t entries = 0;
	for (struct protobuf_field field; protobuf_next(&message, &field);) {
		entries += field.number != PROFILE_SAMPLE;
		if (entries > ENTRIES_MAX)
			return error_set(err, ERROR_UNSUPPORTED,
					 "its tables have more than %d entries", ENTRIES_MAX);

		add_field(file, &field);
	}
	if (message.failed)
		return error_set(
			err, ERROR_CORRUPT,
			"it starts like a pprof file, but is cut off or damaged at byte %zu",
			message.pos);
	return (file->sample_types.count && file->strings.count && !*file->strings.items[0]) ||
	       error_set(err, ERROR_CORRUPT,
			 "it starts like a pprof file, but lacks the types or the names");
}

static void table_deinit(struct pprof_table *table)
{
	array_free(&table->entries);
	map_deinit(&table->index_plus_one);
}

void pprof_file_deinit(struct pprof_file *file)
{
	buffer_deinit(&file->bytes);
	array_free(&file->strings);
	array_free(&file->sample_types);
	table_deinit(&file->mappings);
	table_deinit(&file->locations);
	table_deinit(&file->functions);
	arena_deinit(&file->arena);
}
