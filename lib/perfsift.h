/*
 * perfsift as a library, in C99. Link with `pkg-config --cflags --libs perfsift`.
 *
 * Arguments are the words of a command line, in an array that ends with NULL; a NULL array is an
 * empty one. They are copied. `perfsift COMMAND --help` lists the options.
 *
 * The library prints nothing, installs no signal handler, and changes neither the environment nor
 * the locale. It works on threads of its own, which block signals and end before a call returns,
 * so it needs little of the caller's stack. Bad input, an input that shrinks, a stated limit and a
 * lack of file descriptors are errors. When malloc fails, it calls abort().
 *
 * One thread at a time may use a handle, apart from perfsift_cancel. Different handles may be used
 * at the same time.
 */
#ifndef PERFSIFT_H
#define PERFSIFT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

enum perfsift_status {
	PERFSIFT_OK = 0,
	/* The report is whole, and is of a check such as `gate` that did not pass. */
	PERFSIFT_CHECK_FAILED = 1,
	PERFSIFT_INCONCLUSIVE = 2,
	/* Errors are negative. */
	PERFSIFT_ERROR_USAGE = -1,
	PERFSIFT_ERROR_NO_MATCH = -2,
	PERFSIFT_ERROR_IO = -3,
	PERFSIFT_ERROR_CORRUPT = -4,
	PERFSIFT_ERROR_UNSUPPORTED = -5,
	PERFSIFT_ERROR_CANCELLED = -6
};

/* Such as "0.1.0". */
const char *perfsift_version(void);

/* Profiles */

struct perfsift_profile;

/* A handle with nothing open. Never NULL. */
struct perfsift_profile *perfsift_create(void);

/*
 * Opens recordings, which are summed, in place of those that were open. The options for input,
 * symbols and names may stand among them, and hold for every later call. The first question loads
 * the samples, and later ones are answered from memory.
 */
enum perfsift_status perfsift_open(struct perfsift_profile *profile, const char *const *arguments);

/*
 * Makes the call that is running on this handle return PERFSIFT_ERROR_CANCELLED soon, and does
 * nothing if none is. Safe from any thread, and in a signal handler. The handle stays usable.
 */
void perfsift_cancel(struct perfsift_profile *profile);

/* Frees the handle. Accepts NULL. */
void perfsift_close(struct perfsift_profile *profile);

/*
 * Of the last call on the handle, and valid until the next: why it failed or else "", and its
 * warnings as a JSON array.
 */
const char *perfsift_error(const struct perfsift_profile *profile);
const char *perfsift_warnings(const struct perfsift_profile *profile);

/* Reports */

/*
 * Runs a command such as "split" on the open recordings, or on those among the arguments if none
 * are open. The result is JSON, unless --format or --output ask otherwise or the command has only
 * a form of its own, as `flame` does. It is empty if it went to a file, and NULL after an error.
 * A NUL follows it, and the caller frees it with perfsift_free. `size` may be NULL.
 */
enum perfsift_status perfsift_report(struct perfsift_profile *profile, const char *command,
				     const char *const *arguments, char **result, size_t *size);

/* The same for the table of commands and their options, as JSON. It is meant for bindings. */
enum perfsift_status perfsift_commands(struct perfsift_profile *profile, char **result,
				       size_t *size);

void perfsift_free(char *result);

/* Samples */

/* They own all that they point to, and may outlive their profile. */
struct perfsift_samples;

/* Later versions may add members at the end of these three, so the library allocates them. */

struct perfsift_frame {
	const char *function; /* NULL if the code has no name */
	const char *binary;   /* NULL if the address was not mapped */
	const char *file;     /* NULL without --lines */
	uint32_t line;
	uint8_t is_inlined;
	uint8_t is_kernel;
};

struct perfsift_sample {
	uint64_t time; /* in nanoseconds; of a wait, its start */
	uint64_t weight;
	uint64_t count; /* 1, unless the file holds only totals */
	int32_t pid;	/* these three are -1 when unknown */
	int32_t tid;
	int32_t cpu;
	uint8_t is_wait;   /* the weight is time spent off the CPU */
	uint8_t is_broken; /* the stack does not reach its root */
	const char *event;
	const char *thread;
	const char *process;
	size_t depth;
	const struct perfsift_frame *const *frames; /* leaf first */
};

struct perfsift_columns {
	size_t rows;
	/* As in struct perfsift_sample. */
	const uint64_t *time;
	const uint64_t *weight;
	const uint64_t *count;
	const int32_t *pid;
	const int32_t *tid;
	const int32_t *cpu;
	const uint8_t *is_wait;
	const uint8_t *is_broken;
	/* These three index `names`. */
	const uint32_t *event;
	const uint32_t *thread;
	const uint32_t *process;
	const uint32_t *stack;

	size_t name_count;
	const char *const *names;
	/* Stack s is stack_frames[stack_starts[s]] up to stack_frames[stack_starts[s + 1]]. */
	size_t stack_count;
	const uint64_t *stack_starts;
	const uint32_t *stack_frames; /* indexes `frames`; leaf first */
	size_t frame_count;
	const struct perfsift_frame *const *frames;
};

/* The samples that `perfsift samples` gives with these arguments, in order of time. */
enum perfsift_status perfsift_select(struct perfsift_profile *profile, const char *const *arguments,
				     struct perfsift_samples **samples);

/* NULL after the last. The result is valid until the next call. */
const struct perfsift_sample *perfsift_samples_next(struct perfsift_samples *samples);
const struct perfsift_columns *perfsift_samples_columns(const struct perfsift_samples *samples);

/* Accepts NULL. */
void perfsift_samples_free(struct perfsift_samples *samples);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
