#include "reports/export/export.h"

#include "reports/export/writers.h"

struct exporter {
	struct stack_report base;
	enum export_format format;
	uint64_t browser_bytes;
	track_list tracks; /* for the two JSON formats */
};

static void write_json(struct exporter *self, FILE *out)
{
	(self->format == EXPORT_FIREFOX ? firefox_write : speedscope_write)(&self->base,
									    &self->tracks, out);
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
	const struct stack_log *log = &self->base.log;
	bool is_firefox = self->format == EXPORT_FIREFOX;
	double names = bytes_of_names(self->base.report.query.frames);
	double bytes = names + (double)self->tracks.count * (PER_THREAD + (is_firefox ? names : 0));

	for (size_t i = 0; i < paths_count(&log->stacks); i++) {
		struct logged_stack stack = stack_log_get(log, i);
		double depth = (double)stack.depth;
		double samples = (double)stack.cost.samples;

		bytes += samples * PER_SAMPLE +
			 depth * (is_firefox ? PER_CALL : samples * PER_FRAME_OF_SAMPLE);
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

	(void)err;
	if (self->format == EXPORT_PPROF)
		return true;
	self->tracks = tracks_take(&self->base);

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
}

static void deinit(struct report *report)
{
	tracks_free(&REPORT_OF(struct exporter, report)->tracks);
	stack_report_deinit(report);
}

struct report *export_create(enum export_format format, uint64_t browser_bytes)
{
	static const struct report_ops ops = { conclude, print, deinit };
	struct exporter *self = stack_report_create(sizeof(*self), &ops);

	self->format = format;
	self->browser_bytes = browser_bytes;
	self->base.report.warns_first = true;
	self->base.keeps_samples = format != EXPORT_PPROF;
	self->base.needs_times = format == EXPORT_FIREFOX;
	return &self->base.report;
}
