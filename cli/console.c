#include "cli/console.h"

#include <errno.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/str.h"
#include "base/text/utf8.h"
#include "reports/format/units.h"
#include "reports/wording.h"

enum { BAR_CELLS = 30, DEFAULT_WIDTH = 80, TICK_NANOSECONDS = 100000000, TICKS_PER_SECOND = 10 };

struct progress_bar {
	struct progress counter;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t stopped;
	bool is_stopped;
};

unsigned console_width(FILE *stream)
{
	const char *columns = getenv("COLUMNS");
	long wanted = columns ? strtol(columns, NULL, 10) : 0;
	struct winsize size;

	if (!isatty(fileno(stream)))
		return 0;
	if (wanted > 0 && wanted <= UINT16_MAX)
		return (unsigned)wanted;
	return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col :
									      DEFAULT_WIDTH;
}

static bool is_capable_terminal(FILE *stream)
{
	const char *term = getenv("TERM");
	return isatty(fileno(stream)) && !(term && str_equal(term, "dumb"));
}

bool console_has_color(FILE *stream)
{
	const char *no_color = getenv("NO_COLOR");
	return is_capable_terminal(stream) && !(no_color && *no_color);
}

bool console_has_unicode(void)
{
	static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };

	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *locale = getenv(variables[i]);
		if (locale && *locale)
			return strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
	}
	return false;
}

void console_say(const char *format, ...)
{
	AUTO_BUFFER struct buffer line = { 0 };
	va_list args;

	va_start(args, format);
	AUTO_FREE char *text = mem_vprintf(format, args);
	va_end(args);
	utf8_append_printable(&line, text);
	fprintf(stderr, "perfsift: %s\n", buffer_text(&line));
}

void console_warn_from(const struct warnings *warnings, size_t first)
{
	for (size_t i = first; i < warnings->list.count; i++) {
		const struct warning *warning = &warnings->list.items[i];
		AUTO_FREE char *message = warning_message(warning);

		if (warning->repeats)
			console_say("warning: %s (and %zu more like it)", message,
				    warning->repeats);
		else
			console_say("warning: %s", message);
	}
}

void console_warn(const struct warnings *warnings)
{
	console_warn_from(warnings, 0);
}

void console_status(const char *line)
{
	if (is_capable_terminal(stderr))
		fprintf(stderr, "\r%.*s\033[K", (int)console_width(stderr) - 1, line);
}

static void draw(const struct progress *counter)
{
	static const char full[BAR_CELLS + 1] = "##############################";
	uint64_t total = counter->total;
	uint64_t done = counter->done;

	if (!total) {
		fprintf(stderr, "\r%s read\033[K", units_bytes(done).text);
		return;
	}
	double percent = percent_of(MIN(done, total), total);
	fprintf(stderr, "\r[%-*.*s] %3.0f%% of %s\033[K", BAR_CELLS,
		(int)(percent * BAR_CELLS / 100), full, percent, units_bytes(total).text);
}

/* False once the bar has been stopped. */
static bool wait_a_tick(struct progress_bar *bar)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_nsec += TICK_NANOSECONDS;
	until.tv_sec += until.tv_nsec / (TICK_NANOSECONDS * TICKS_PER_SECOND);
	until.tv_nsec %= TICK_NANOSECONDS * TICKS_PER_SECOND;
	while (!bar->is_stopped &&
	       pthread_cond_timedwait(&bar->stopped, &bar->lock, &until) != ETIMEDOUT)
		;
	return !bar->is_stopped;
}

static void *keep_drawing(void *argument)
{
	struct progress_bar *bar = argument;
	unsigned ticks = 0;

	pthread_mutex_lock(&bar->lock);
	while (wait_a_tick(bar))
		if (++ticks >= TICKS_PER_SECOND)
			draw(&bar->counter);
	pthread_mutex_unlock(&bar->lock);
	if (ticks >= TICKS_PER_SECOND)
		fputs("\r\033[K", stderr);
	return NULL;
}

struct progress_bar *progress_bar_start(bool is_wanted)
{
	if (!is_wanted || !is_capable_terminal(stderr))
		return NULL;

	struct progress_bar *bar = mem_zeroed(1, sizeof(*bar));
	pthread_mutex_init(&bar->lock, NULL);
	pthread_cond_init(&bar->stopped, NULL);
	if (pthread_create(&bar->thread, NULL, keep_drawing, bar) == 0)
		return bar;
	free(bar);
	return NULL;
}

struct progress *progress_bar_counter(struct progress_bar *bar)
{
	return bar ? &bar->counter : NULL;
}

void progress_bar_stop(struct progress_bar *bar)
{
	if (!bar)
		return;
	pthread_mutex_lock(&bar->lock);
	bar->is_stopped = true;
	pthread_cond_signal(&bar->stopped);
	pthread_mutex_unlock(&bar->lock);
	pthread_join(bar->thread, NULL);
	free(bar);
}
