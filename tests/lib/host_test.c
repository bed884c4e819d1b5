/* The library leaves its host alone. CI runs this under ThreadSanitizer too. */
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/job.h"
#include "base/shortage.h"
#include "base/workers.h"
#include "lib/perfsift.h"
#include "symbolize/elf/file_image.h"
#include "tests/support/scratch.h"

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct asked {
	const char *path;
	char *json;
};

/* Asks twice, so that the loaded columns answer too. Leaves NULL on failure. */
static void *ask(void *state)
{
	struct asked *asked = state;
	struct perfsift_profile *profile = perfsift_create();
	char *first = NULL;

	if (perfsift_open(profile, WORDS(asked->path, "-j3")) == PERFSIFT_OK &&
	    perfsift_report(profile, "top", NULL, &first, NULL) == PERFSIFT_OK)
		perfsift_report(profile, "split", WORDS("main", "--per=2.5", "--tail=0.3s"),
				&asked->json, NULL);
	perfsift_free(first);
	perfsift_close(profile);
	return NULL;
}

static char *answer_of(const char *path)
{
	struct asked asked = { .path = path };

	ask(&asked);
	assert_non_null(asked.json);
	return asked.json;
}

static void handles_work_at_once_on_threads_with_small_stacks(void **state)
{
	const char *path = source_path("fixtures/dwarf.data");
	AUTO_FREE char *alone = answer_of(path);
	struct asked asked[3];
	pthread_t threads[COUNT_OF(asked)];
	pthread_attr_t small;

	(void)state;
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 64 << 10);
	for (size_t i = 0; i < COUNT_OF(asked); i++) {
		asked[i] = (struct asked){ .path = path };
		assert_int_equal(pthread_create(&threads[i], &small, ask, &asked[i]), 0);
	}
	for (size_t i = 0; i < COUNT_OF(asked); i++) {
		pthread_join(threads[i], NULL);
		assert_non_null(asked[i].json);
		assert_string_equal(asked[i].json, alone);
		perfsift_free(asked[i].json);
	}
	pthread_attr_destroy(&small);
}

static void no_signal_gets_a_handler(void **state)
{
	struct sigaction before[NSIG] = { 0 };

	(void)state;
	for (int number = 1; number < NSIG; number++)
		sigaction(number, NULL, &before[number]);
	free(answer_of(source_path("fixtures/fp.data")));

	struct perfsift_profile *profile = perfsift_create();
	/* Only LLVM's demangler reads this symbol. */
	const char *path = scratch_write_text("stacks.folded", "main;_Z1fITk1CiEvv 1\n");
	char *json;
	assert_int_equal(perfsift_report(profile, "top", WORDS(path), &json, NULL), PERFSIFT_OK);
	perfsift_free(json);
	perfsift_close(profile);
	for (int number = 1; number < NSIG; number++) {
		struct sigaction now = { 0 };

		sigaction(number, NULL, &now);
		assert_true(now.sa_handler == before[number].sa_handler);
	}
}

static void numbers_ignore_the_locale(void **state)
{
	const char *path = source_path("fixtures/fp.data");

	(void)state;
	scratch_write_text("comma", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\n"
				    "grouping -1\nEND LC_NUMERIC\n");
	/* It warns of the categories that are missing, and that counts as a failure. */
	shell_succeeds("localedef -c -i ./comma ./xx_XX");
	setenv("LOCPATH", scratch_path("."), true);
	bool has_locale = setlocale(LC_NUMERIC, "xx_XX");
	unsetenv("LOCPATH");
	if (!has_locale)
		skip();
	assert_string_equal(localeconv()->decimal_point, ",");

	AUTO_FREE char *with_comma = answer_of(path);
	setlocale(LC_NUMERIC, "C");

	AUTO_FREE char *plain = answer_of(path);
	assert_string_equal(with_comma, plain);
}

static void a_recording_that_shrinks_is_an_error(void **state)
{
	struct perfsift_profile *profile = perfsift_create();
	char *json;

	(void)state;
	shell("cat '%s' >perf.data", source_path("fixtures/dwarf.data"));
	assert_int_equal(perfsift_open(profile, NULL), PERFSIFT_OK);
	assert_int_equal(truncate("perf.data", 8192), 0);
	assert_int_equal(perfsift_report(profile, "top", NULL, &json, NULL), PERFSIFT_ERROR_IO);
	assert_null(json);
	assert_non_null(strstr(perfsift_error(profile), "shrank"));
	perfsift_close(profile);
}

static void a_binary_that_shrinks_keeps_its_bytes(void **state)
{
	struct file_image image;
	struct error err;

	(void)state;
	shell("yes | head -c 100000 >binary");
	assert_true(file_image_open(&image, "binary", &err));
	assert_int_equal(truncate("binary", 0), 0);
	assert_int_equal(image.bytes[image.size - 2], 'y');
	file_image_deinit(&image);
}

static bool run_short(void *context, unsigned worker, struct error *err)
{
	(void)context;
	(void)worker;
	shortage_note(EMFILE, "libfoo.so");
	return shortage_check(0, err);
}

static bool check_shortage(void *context, unsigned worker, struct error *err)
{
	(void)context;
	(void)worker;
	return shortage_check(0, err);
}

static void a_shortage_fails_only_its_own_job(void **state)
{
	struct job one = { 0 }, other = { 0 };
	struct error err;

	(void)state;
	assert_false(workers_run_job(&one, run_short, NULL, &err));
	assert_non_null(strstr(err.text, "too many open files"));
	assert_true(workers_run_job(&other, check_shortage, NULL, &err));
}

struct endless_pipe {
	struct perfsift_profile *profile;
	int ends[2];
};

/* A full pipe shows that the call has begun. */
static void *cancel_while_feeding(void *state)
{
	static const char line[] = "main;work 1\n";
	struct endless_pipe *feed = state;

	for (size_t lines = 0; write(feed->ends[1], line, strlen(line)) > 0; lines++)
		if (lines == 100000)
			perfsift_cancel(feed->profile);
	return NULL;
}

static void a_cancelled_handle_stays_usable(void **state)
{
	struct endless_pipe feed = { .profile = perfsift_create() };
	struct perfsift_samples *samples;
	pthread_t thread;
	char *json;

	(void)state;
	signal(SIGPIPE, SIG_IGN);
	assert_int_equal(pipe(feed.ends), 0);
	pthread_create(&thread, NULL, cancel_while_feeding, &feed);

	AUTO_FREE char *path = mem_printf("/dev/fd/%d", feed.ends[0]);
	assert_int_equal(perfsift_report(feed.profile, "top", WORDS(path), &json, NULL),
			 PERFSIFT_ERROR_CANCELLED);
	close(feed.ends[0]);
	pthread_join(thread, NULL);
	close(feed.ends[1]);

	const char *small = scratch_write_text("stacks.folded", "main;work 7\n");
	assert_int_equal(perfsift_select(feed.profile, WORDS(small), &samples), PERFSIFT_OK);
	perfsift_close(feed.profile);

	const struct perfsift_sample *sample = perfsift_samples_next(samples);
	assert_int_equal(sample->weight, 7);
	assert_int_equal(sample->depth, 2);
	assert_string_equal(sample->frames[0]->function, "work");
	assert_null(perfsift_samples_next(samples));
	perfsift_samples_free(samples);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(no_signal_gets_a_handler),
		scratch_test(handles_work_at_once_on_threads_with_small_stacks),
		scratch_test(numbers_ignore_the_locale),
		scratch_test(a_recording_that_shrinks_is_an_error),
		scratch_test(a_binary_that_shrinks_keeps_its_bytes),
		scratch_test(a_shortage_fails_only_its_own_job),
		scratch_test(a_cancelled_handle_stays_usable),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
