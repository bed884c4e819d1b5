#include "record/recorder.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "record/perf_probe.h"
#include "record/recording_bounds.h"

enum {
	SECOND = 1000000000,
	SPARE_SECONDS = 5,
	MAX_ATTEMPTS = 5,
	DATA_SIZE_OFFSET = 48, /* in the header of perf.data */
};

/*
 * perf needs an unknown time to get ready, and starts its command only then. So a duration counts
 * from a mark that the command leaves.
 */
static struct perf_command command_of(const struct perf_plan *plan, const struct recorder_job *job,
				      const char *start_mark)
{
	const char *marker[] = { "sh", "-c", ": >\"$0\" && exec \"$@\"", start_mark };
	AUTO_FREE char *seconds = mem_printf("%" PRIu64, job->duration / SECOND + SPARE_SECONDS);
	string_list words = { 0 };

	for (size_t i = 0; job->duration && i < COUNT_OF(marker); i++)
		array_push(&words, marker[i]);
	array_for_each (word, &job->workload)
		array_push(&words, *word);
	if (job->duration && !job->workload.count) {
		array_push(&words, "sleep");
		array_push(&words, seconds);
	}

	struct perf_command command = perf_command_for_run(plan, job->output, &words);
	array_free(&words);
	return command;
}

/* Sets `has_lost_process` if one that perf was to attach to has ended, which perf refuses. */
static bool run_once(const struct perf_plan *plan, const struct recorder_job *job,
		     struct recorder_result *result, bool *has_lost_process, struct error *err)
{
	AUTO_FREE char *start_mark = mem_printf("%s.started", job->output);
	struct child_watch watch = { .start_mark = start_mark,
				     .limit = job->duration,
				     .log = job->log,
				     .ends_survivors = job->ends_survivors };
	struct perf_plan widened = *plan;

	widened.pids = (pid_list){ 0 };
	array_for_each (pid, &plan->pids)
		array_push(&widened.pids, *pid);
	if (widened.pids.count)
		process_tree_add_descendants(&widened.pids);
	perf_command_deinit(&result->command);
	result->command = command_of(&widened, job, start_mark);

	bool ok = child_supervise(result->command.words.items, &watch, &result->child, err);
	unlink(start_mark);
	*has_lost_process = false;
	array_for_each (pid, &widened.pids)
		*has_lost_process |= !process_exists(*pid);
	array_free(&widened.pids);
	return ok;
}

/* perf writes the header before it starts the workload. */
static bool has_begun(const char *recording)
{
	struct stat status;

	return stat(recording, &status) == 0 && status.st_size;
}

/* perf enters the size of the data as it ends. What a killed perf leaves is still read. */
static bool has_data(const char *recording, int perf_status)
{
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular(recording, &ignored);
	uint64_t header[DATA_SIZE_OFFSET / sizeof(uint64_t) + 1];
	struct stat status;

	if (fd < 0 || file_read(fd, header, sizeof(header), &ignored) != sizeof(header))
		return false;

	uint64_t data_offset = header[COUNT_OF(header) - 2],
		 data_size = header[COUNT_OF(header) - 1];
	return data_size || (perf_status != UINT8_MAX && fstat(fd, &status) == 0 &&
			     (uint64_t)status.st_size > data_offset);
}

bool recorder_run(struct perf_plan *plan, const struct recorder_job *job,
		  struct recorder_result *result, struct error *err)
{
	*result = (struct recorder_result){ 0 };
	for (unsigned attempt = 1;; attempt++) {
		unsigned buffer_kib = plan->buffer_kib;
		bool has_lost_process;

		if (!run_once(plan, job, result, &has_lost_process, err))
			return false;
		if (has_data(job->output, result->child.status)) {
			if (plan->records_waits && !time_range_is_empty(result->child.watched))
				recording_bounds_widen(job->output, result->child.watched);
			return true;
		}

		bool may_have_run = has_begun(job->output);
		unlink(job->output);
		if (may_have_run || result->child.end != CHILD_FINISHED || attempt == MAX_ATTEMPTS)
			break;
		/* Since the probe, other recorders may have taken the memory that can be locked. */
		if (!perf_plan_settle(plan, job->output, err))
			return false;
		if (!has_lost_process && plan->buffer_kib == buffer_kib)
			break;
	}
	return error_set(err, ERROR_IO, "perf ended with status %d and recorded nothing",
			 result->child.status);
}
