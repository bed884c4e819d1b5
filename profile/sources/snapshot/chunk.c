#include "profile/sources/snapshot/chunk.h"

/* Small steps in either direction become small numbers. */
static uint64_t zigzag(uint64_t step)
{
	return step << 1 ^ -(step >> 63);
}

static uint64_t unzigzag(uint64_t value)
{
	return value >> 1 ^ -(value & 1);
}

void chunk_builder_deinit(struct chunk_builder *builder)
{
	for (size_t i = 0; i < FIELD_COUNT; i++)
		buffer_deinit(&builder->columns[i]);
	buffer_deinit(&builder->details);
	*builder = (struct chunk_builder){ 0 };
}

void chunk_builder_add(struct chunk_builder *builder, const struct packed_sample *sample)
{
	struct packed_sample stored = *sample;

	stored.fields[FIELD_TIME] -= builder->last.fields[FIELD_TIME];
	stored.fields[FIELD_ORDINAL] =
		zigzag(sample->fields[FIELD_ORDINAL] - builder->last.fields[FIELD_ORDINAL]);
	for (size_t i = 0; i < FIELD_COUNT; i++) {
		struct buffer *column = &builder->columns[i];

		if (!(stored.fields[i] | column->size))
			continue;
		if (!column->size) {
			memset(buffer_reserve(column, builder->count + 1), 0, builder->count);
			column->size = builder->count;
		}
		buffer_put_varint(column, stored.fields[i]);
	}

	if (!builder->count++)
		builder->times.from = sample->fields[FIELD_TIME];
	builder->times.to = MAX(builder->times.to, sample->fields[FIELD_TIME]);
	builder->last = *sample;
}

void chunk_builder_add_details(struct chunk_builder *builder, const uint64_t *details, size_t count)
{
	for (size_t i = 0; i < count; i++)
		buffer_put_varint(&builder->details, details[i]);
}

void chunk_builder_finish(struct chunk_builder *builder, struct buffer *contents)
{
	for (size_t i = 0; i < FIELD_COUNT; i++) {
		buffer_put_varint(contents, builder->columns[i].size);
		buffer_append(contents, builder->columns[i].data, builder->columns[i].size);
	}
	if (builder->details.size) {
		buffer_put_varint(contents, builder->details.size);
		buffer_append(contents, builder->details.data, builder->details.size);
	}
	chunk_builder_deinit(builder);
}

/* Whether the column has one number at least `count` times, as the weights of a fixed period do. */
static bool is_constant(struct cursor column, size_t count, uint64_t *value)
{
	*value = cursor_varint(&column);
	return !column.failed && column.size / column.pos >= count &&
	       memcmp(column.data, column.data + column.pos, column.size - column.pos) == 0;
}

void chunk_reader_init(struct chunk_reader *reader, const struct buffer *contents)
{
	struct cursor all = cursor_little_endian(contents->data, contents->size);

	*reader = (struct chunk_reader){ 0 };
	for (size_t i = 0; i < FIELD_COUNT && (i <= FIELD_STACK || cursor_left(&all)); i++) {
		reader->columns[i] = cursor_take(&all, cursor_varint(&all));
		reader->used_columns |= (uint32_t)(reader->columns[i].size > 0) << i;
	}
	if (cursor_left(&all))
		reader->details = cursor_take(&all, cursor_varint(&all));
	reader->failed = all.failed;
	for (size_t i = FIELD_WEIGHT; i < FIELD_COUNT; i++)
		if (is_constant(reader->columns[i], reader->columns[FIELD_SAMPLES].size,
				&reader->sample.fields[i]))
			reader->used_columns &= ~(1U << i);
}

bool chunk_reader_next(struct chunk_reader *reader)
{
	uint64_t *fields = reader->sample.fields;
	uint64_t time = fields[FIELD_TIME];
	uint64_t ordinal = fields[FIELD_ORDINAL];

	if (reader->failed || !cursor_left(&reader->columns[FIELD_SAMPLES]))
		return false;
	fields[FIELD_TIME] = fields[FIELD_ORDINAL] = 0;
	for (uint32_t left = reader->used_columns; left; left &= left - 1) {
		int i = __builtin_ctz(left);

		fields[i] = cursor_varint(&reader->columns[i]);
		reader->failed |= reader->columns[i].failed;
	}
	fields[FIELD_ORDINAL] = ordinal + unzigzag(fields[FIELD_ORDINAL]);
	reader->failed |= __builtin_add_overflow(time, fields[FIELD_TIME], &fields[FIELD_TIME]);
	return !reader->failed;
}

bool chunk_reader_details(struct chunk_reader *reader, uint64_t *details, size_t count)
{
	for (size_t i = 0; i < count; i++)
		details[i] = reader->details.size ? cursor_varint(&reader->details) : 0;
	reader->failed |= reader->details.failed;
	return !reader->failed;
}
