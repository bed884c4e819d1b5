/* speedscope's own format: a "sampled" profile for each thread, over one list of frames. */
#include "base/str.h"
#include "reports/export/writers.h"

struct speedscope_writer {
	const struct stack_report *source;
	struct json json;
	ARRAY(const struct frame *) listed;
	uint32_t *place_plus_one; /* by function_id */
};

static void write_stack(struct speedscope_writer *writer, const struct stack *stack)
{
	json_begin_array(&writer->json, NULL);
	for (size_t i = 0; i < stack->depth; i++) {
		const struct frame *frame =
			frame_table_get(writer->source->report.query.frames, stack_frame(stack, i));
		uint32_t *place = &writer->place_plus_one[frame->function_id];

		if (!*place) {
			array_push(&writer->listed, frame);
			*place = (uint32_t)writer->listed.count;
		}
		json_unsigned(&writer->json, NULL, *place - 1);
	}
	json_end_array(&writer->json);
}

static void write_weight(struct speedscope_writer *writer, const char *key, uint64_t weight)
{
	const struct report *report = &writer->source->report;

	if (report->per > 0)
		json_double(&writer->json, key, report_shown_cost(report, weight));
	else
		json_unsigned(&writer->json, key, weight);
}

/* A run of equal stacks looks the same as one sample, and is smaller. */
static bool continues(const struct timed_sample *last, const struct timed_sample *sample)
{
	return sample->stack == last->stack && sample->origin == last->origin;
}

static void write_samples(struct speedscope_writer *writer, const struct track *track)
{
	struct spool_reader reader = track_open(track, writer->source);
	struct timed_sample last = { 0 };

	json_begin_array(&writer->json, "samples");
	for (struct timed_sample sample; spool_reader_next(&reader, &sample); last = sample)
		if (!continues(&last, &sample))
			write_stack(writer, sample.stack);
	json_end_array(&writer->json);
}

static void write_weights(struct speedscope_writer *writer, const struct track *track)
{
	struct spool_reader reader = track_open(track, writer->source);
	struct timed_sample last = { 0 };

	json_begin_array(&writer->json, "weights");
	for (struct timed_sample sample; spool_reader_next(&reader, &sample); last = sample) {
		if (continues(&last, &sample))
			sample.weight = saturating_add(sample.weight, last.weight);
		else if (last.stack)
			write_weight(writer, NULL, last.weight);
	}
	write_weight(writer, NULL, last.weight);
	json_end_array(&writer->json);
}

static void write_profile(struct speedscope_writer *writer, const struct track *track)
{
	const char *unit = report_total(&writer->source->report)->event.unit;
	AUTO_FREE char *name = mem_printf(
		"%s %s/%s", track->name, task_numbers_text(&writer->source->pids, track->pid).text,
		task_numbers_text(&writer->source->tids, track->tid).text);
	struct json *json = &writer->json;

	json_begin_object(json, NULL);
	json_string(json, "type", "sampled");
	json_string(json, "name", track->tid.id < 0 ? track->name : name);
	json_string(json, "unit", str_equal(unit, "ns") ? "nanoseconds" : "none");
	json_unsigned(json, "startValue", 0);
	write_weight(writer, "endValue", track->weight);
	write_samples(writer, track);
	write_weights(writer, track);
	json_end_object(json);
}

static void write_frames(struct speedscope_writer *writer)
{
	struct json *json = &writer->json;

	json_begin_object(json, "shared");
	json_begin_array(json, "frames");
	array_for_each (frame, &writer->listed) {
		json_begin_object(json, NULL);
		json_string(json, "name", (*frame)->shown);
		if ((*frame)->key.binary)
			json_string(json, "file", (*frame)->key.binary);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

void speedscope_write(struct stack_report *source, const track_list *tracks, FILE *out)
{
	AUTO_FREE uint32_t *places =
		mem_zeroed(frame_table_count(source->report.query.frames), sizeof(*places));
	AUTO_FREE char *subject = stack_report_subject(source);
	AUTO_FREE char *name =
		mem_printf("%s (%s)", subject, report_total(&source->report)->event.name);
	struct speedscope_writer writer = { source, { out }, .place_plus_one = places };
	struct json *json = &writer.json;

	json_begin_object(json, NULL);
	json_string(json, "$schema", "https://www.speedscope.app/file-format-schema.json");
	json_string(json, "exporter", PACKAGE_NAME "@" PACKAGE_VERSION);
	json_string(json, "name", name);
	json_begin_array(json, "profiles");
	array_for_each (track, tracks)
		write_profile(&writer, track);
	json_end_array(json);
	write_frames(&writer);
	json_end_object(json);

	array_free(&writer.listed);
}
