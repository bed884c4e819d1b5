#include "reports/export/viewers/export.h"

#include "reports/export/viewers/writers.h"

struct exporter {
	struct stack_report base;
	enum export_format format;
	uint64_t browser_bytes;
	uint64_t written;
};

/* A pipe cannot be asked how much has gone through it. */
static ssize_t count_and_pass_on(void *exporter, const char *bytes, size_t size)
{
	struct exporter *self = exporter;

	self->written += size;
	return (ssize_t)fwrite(bytes, 1, size, self->base.report.view.out);
}

static void print_for_browser(struct exporter *self)
{
	FILE *counted =
		fopencookie(self, "w", (cookie_io_functions_t){ .write = count_and_pass_on });

	if (!counted)
		mem_exhausted();
	(self->format == EXPORT_FIREFOX ? firefox_write : speedscope_write)(&self->base, counted);
	fclose(counted);
	if (self->written > self->browser_bytes)
		warnings_add(&self->base.report.query.outcome.warnings, "too-large",
			     "the export is %s, and browsers cannot load more than about 512 MB; "
			     "narrow it with --thread, --from and --to, or export to pprof",
			     units_bytes(self->written).text);
}

static void print(struct report *report)
{
	struct exporter *self = REPORT_OF(struct exporter, report);

	if (self->format == EXPORT_PPROF)
		pprof_write(&self->base, report->view.out);
	else
		print_for_browser(self);
}

struct report *export_create(enum export_format format, uint64_t browser_bytes)
{
	static const struct report_ops ops = { NULL, print, stack_report_deinit };
	struct exporter *self = stack_report_create(sizeof(*self), &ops);

	self->format = format;
	self->browser_bytes = browser_bytes;
	self->base.keeps_moments = format != EXPORT_PPROF;
	self->base.needs_times = format == EXPORT_FIREFOX;
	return &self->base.report;
}
