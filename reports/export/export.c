#include "reports/export/export.h"

#include "base/str.h"
#include "reports/export/writers.h"

struct exporter {
	struct stack_report base;
	enum export_format format;
	uint64_t browser_bytes;
	struct machine_facts machine;
	track_list tracks; /* for the two JSON formats */
};

static void keep_fact(struct query *query, const struct profile *profile, const char *key,
		      const char **value)
{
	array_for_each (fact, &profile->facts)
		if (!*value && str_equal(fact->key, key))
			*value = arena_strdup(&query->result.arena, fact->value);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct exporter *self = REPORT_OF(struct exporter, query);

	keep_fact(query, scan->profile, "arch", &self->machine.arch);
	keep_fact(query, scan->profile, "device", &self->machine.device);
	keep_fact(query, scan->profile, "command_line", &self->machine.command_line);
	return scan->profile->has_times || self->format != EXPORT_FIREFOX ||
	       error_set(err, ERROR_USAGE,
			 "it has no times, which this format needs; try pprof or speedscope");
}

static void write_json(struct exporter *self, FILE *out)
{
	if (self->format == EXPORT_FIREFOX)
		firefox_write(&self->base, &self->machine, &self->tracks, out);
	else
		speedscope_write(&self->base, &self->tracks, out);
}

static double bytes_of_names(const struct frame_table *frames)
{
	enum { PER_NAME = 64 };
	double bytes = 0;

	for (uint32_t id = 0; id < frame_table_count(frames); id++) {
		const struct frame *frame = frame_table_get(frames, id);

		bytes += (double)(PER_NAME + strlen(frame->shown) +
				  (frame->key.binary ? strlen(frame->key.binary) : 0));
	}
	return bytes;
}

/* Generous for either format. It only decides whether the size is worth measuring. */
static double guess_size(const struct exporter *self)
{
	enum { PER_THREAD = 4096, PER_SAMPLE = 128, PER_CALL = 32, PER_FRAME_OF_SAMPLE = 8 };

	bool is_firefox = self->format == EXPORT_FIREFOX;
	double names = bytes_of_names(self->base.report.query.frames);
	double bytes = names + (double)self->tracks.count * (PER_THREAD + (is_firefox ? names : 0));

	array_for_each (row, &self->base.rows) {
		double depth = row->stack->depth;
		double samples = (double)row->cost.samples;

		bytes += samples * PER_SAMPLE +
			 depth * (is_firefox ? MIN(samples, (double)self->tracks.count) * PER_CALL :
					       samples * PER_FRAME_OF_SAMPLE);
	}
	if (is_firefox && report_total(&self->base.report)->event.has_waits)
		bytes += (double)FIREFOX_WAIT_SAMPLES_MAX * PER_CALL;
	return bytes;
}

static ssize_t count_bytes(void *count, const char *bytes, size_t size)
{
	(void)bytes;
	*(uint64_t *)count += size;
	return (ssize_t)size;
}

static uint64_t measure_size(struct exporter *self)
{
	uint64_t size = 0;
	FILE *counter = fopencookie(&size, "w", (cookie_io_functions_t){ .write = count_bytes });

	if (!counter)
		mem_exhausted();
	write_json(self, counter);
	fclose(counter);
	return size;
}

static bool conclude(struct report *report, struct error *err)
{
	struct exporter *self = REPORT_OF(struct exporter, report);

	stack_report_conclude(report, err);
	if (self->format == EXPORT_PPROF)
		return true;
	self->tracks = tracks_list(&self->base);

	uint64_t size = guess_size(self) > (double)self->browser_bytes ? measure_size(self) : 0;
	if (size > self->browser_bytes)
		warn(&report->query.result.warnings, WARN_TOO_LARGE, .amount = size);
	return true;
}

static void print(struct report *report)
{
	struct exporter *self = REPORT_OF(struct exporter, report);

	if (self->format == EXPORT_PPROF)
		pprof_write(&self->base, report->view.out);
	else
		write_json(self, report->view.out);
	if (self->base.samples &&
	    !sample_spool_check(self->base.samples, &report->query.result.error))
		report->query.result.failed = true;
}

static void deinit(struct report *report)
{
	tracks_free(&REPORT_OF(struct exporter, report)->tracks);
	stack_report_deinit(report);
}

bool export_read_format(const struct args *args, enum export_format *format, struct error *err)
{
	static const char *const formats[] = { "pprof", "speedscope", "firefox", NULL };
	struct args only_formats = { 0 };
	int choice = -1;

	array_for_each (given, &args->options)
		if (names_export_format(given))
			array_push(&only_formats.options, *given);

	bool ok = args_choice(&only_formats, "to", formats, &choice, err);
	args_deinit(&only_formats);
	if (ok && choice < 0)
		return error_set(err, ERROR_USAGE,
				 "export needs --to pprof, speedscope or firefox");
	*format = (enum export_format)choice;
	return ok;
}

struct report *export_create_with_limit(enum export_format format, uint64_t browser_bytes)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	struct exporter *self = stack_report_create(sizeof(*self), &ops);

	self->format = format;
	self->browser_bytes = browser_bytes;
	self->base.report.query.projection.enter = enter;
	self->base.report.warns_first = true;
	self->base.grouping = GROUP_BY_ORIGIN;
	self->base.groups_first_words = true;
	self->base.samples = format == EXPORT_PPROF ? NULL : sample_spool_create();
	return &self->base.report;
}

struct report *export_create(struct request *request, struct error *err)
{
	struct settings *settings = &request->settings;
	enum export_format format;

	if (!export_read_format(&request->args, &format, err))
		return NULL;
	if (format == EXPORT_FIREFOX && (settings->per > 0 || settings->ranges.are_units_of_work)) {
		error_format(err, ERROR_USAGE,
			     "--per: the Firefox format has no weights to divide");
		return NULL;
	}
	/* pprof has its own switches for these, and cannot look them up afterwards. */
	if (format == EXPORT_PPROF)
		settings->naming.keeps_inlined = settings->naming.keeps_lines = true;
	return export_create_with_limit(format, EXPORT_BROWSER_BYTES);
}
