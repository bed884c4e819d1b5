#include "record/shell_run.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/numbers.h"

enum { SECOND = 1000000000, LAST_BYTES = 4096, LAST_LINES = 20 };

/* Samples would miss a sleep at either end, so the times of two files tell the elapsed time. */
static const char TIMER[] = ": >\"$1\"; (eval \"set --; $3\"); status=$?; : >\"$2\"; exit $status";

/* Removes the file. 0 if there was none. */
static uint64_t take_mark(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0)
		return 0;
	unlink(path);
	return (uint64_t)status.st_mtim.tv_sec * SECOND + (uint64_t)status.st_mtim.tv_nsec;
}

static char *read_last_lines(const char *path)
{
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular(path, &ignored);
	char text[LAST_BYTES];
	struct stat status;

	if (fd < 0 || fstat(fd, &status) != 0)
		return NULL;

	ssize_t size =
		file_read_at(fd, text, sizeof(text),
			     saturating_sub((uint64_t)status.st_size, sizeof(text)), &ignored);
	while (size > 0 && text[size - 1] == '\n')
		size--;
	if (size <= 0)
		return NULL;

	ssize_t start = size;
	for (int lines = 0; start > 0; start--) {
		if (text[start - 1] == '\n' && ++lines == LAST_LINES)
			break;
		if (!text[start - 1])
			text[start - 1] = '?';
	}
	return mem_strndup(text + start, (size_t)(size - start));
}

bool shell_run_record(struct perf_plan *plan, const char *line, const char *output, uint64_t limit,
		      struct shell_run *run, struct error *err)
{
	AUTO_FREE char *begin = mem_printf("%s.begin", output);
	AUTO_FREE char *end = mem_printf("%s.end", output);
	AUTO_FREE char *log = mem_printf("%s.log", output);
	const char *timed[] = { "sh", "-c", TIMER, "sh", begin, end, line };
	const char *bare[] = { "sh", "-c", line };
	struct recorder_job job = { .output = output,
				    .workload = { .items = timed, .count = COUNT_OF(timed) },
				    .duration = limit,
				    .ends_survivors = true,
				    .log = log };
	struct recorder_result result;

	/* The timer's own waits would count, and a recording of waits tells its length itself. */
	if (plan->records_waits)
		job.workload = (string_list){ .items = bare, .count = COUNT_OF(bare) };

	bool ok = recorder_run(plan, &job, &result, err);
	uint64_t began = take_mark(begin), ended = take_mark(end);

	*run = (struct shell_run){ .child = result.child,
				   .elapsed = began ? saturating_sub(ended, began) : 0 };
	if (!ok || result.child.status)
		run->last_output = read_last_lines(log);
	unlink(log);
	perf_command_deinit(&result.command);
	return ok;
}
