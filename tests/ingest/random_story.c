/*
 * Makes up, from a seed, what some processes did and which samples were taken of them.
 *
 *	random_story SEED truth		 the samples as they really were, a JSON line each
 *	random_story SEED LAYOUT SEED2	 a script for mkrec that records the same story
 *
 * A layout is `rounds`, `no-rounds` or `threads`, as perf drains its per-CPU buffers, or `sorted`.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/str.h"

enum { STEPS = 500, CPUS = 3, DEPTH_MAX = 12, THREADS_MAX = 8, FIRST_PID = 100 };
enum { FIRST_TIME = 1000000, TICK = 1000 };

static const char declarations[] =
	"event cpu-clock\n"
	"event page-faults fields=+addr\n"
	"binary /bin/app main run run_frame draw draw_text layout parse\n"
	"binary /lib/libheap.so malloc free memcpy\n"
	"binary /lib/libalpha.so alpha_load alpha_step base=0x50000000\n"
	"binary /lib/libbeta.so beta_load beta_step base=0x50000000\n"
	"binary /lib/libgone.so gone missing\n"
	"binary [kernel.kallsyms] page_fault clear_page\n"
	"mmap [kernel.kallsyms] time=0\n"
	"comm app time=0\n"
	"mmap /bin/app time=0\n"
	"mmap /lib/libheap.so time=0\n"
	"mmap /lib/libalpha.so time=0\n"
	"mmap /lib/libgone.so time=0\n";

struct place {
	const char *address; /* for mkrec */
	const char *function;
	const char *binary;
};

/* Two libraries take turns at one address. */
static const struct place plugins[2][2] = {
	{ { "alpha_load", "alpha_load", "/lib/libalpha.so" },
	  { "alpha_step", "alpha_step", "/lib/libalpha.so" } },
	{ { "beta_load", "beta_load", "/lib/libbeta.so" },
	  { "beta_step", "beta_step", "/lib/libbeta.so" } },
};

static const struct place places[] = {
	{ "main", "main", "/bin/app" },
	{ "run", "run", "/bin/app" },
	{ "run_frame", "run_frame", "/bin/app" },
	{ "draw", "draw", "/bin/app" },
	{ "draw+0x80", "draw", "/bin/app" },
	{ "draw_text", "draw_text", "/bin/app" },
	{ "layout", "layout", "/bin/app" },
	{ "parse", "parse", "/bin/app" },
	{ "malloc", "malloc", "/lib/libheap.so" },
	{ "free", "free", "/lib/libheap.so" },
	{ "memcpy", "memcpy", "/lib/libheap.so" },
	{ "gone", NULL, "/lib/libgone.so" },
	{ "0x4000", NULL, NULL },
};

static const struct place kernel_places[] = {
	{ "page_fault", "page_fault", "[kernel.kallsyms]" },
	{ "clear_page", "clear_page", "[kernel.kallsyms]" },
};

static const char *const thread_names[] = { "app", "worker", "worker 2", "render" };

struct thread {
	unsigned tid;
	struct thread *leader;
	const char *name;
	unsigned plugin;	   /* of a leader */
	unsigned stack[DEPTH_MAX]; /* root first: in places, or past them in the plugin */
	unsigned depth;
};

struct record {
	unsigned cpu;
	const char *line;
};

struct story {
	uint64_t random;
	uint64_t time;
	unsigned cpu;
	struct thread threads[THREADS_MAX];
	unsigned thread_count;
	ARRAY(struct record) records; /* in time order */
	struct buffer truth;
	struct arena strings;
};

static unsigned below(uint64_t *random, size_t limit)
{
	return (unsigned)(hash_u64(hash_u64(++*random)) % limit);
}

static void add_record(struct story *s, const struct thread *thread, const char *text)
{
	const char *line = arena_printf(&s->strings, "%s pid=%u tid=%u cpu=%u time=%" PRIu64, text,
					thread->leader->tid, thread->tid, s->cpu, s->time);
	array_push(&s->records, (struct record){ s->cpu, line });
}

static const char *json_text(struct story *s, const char *text)
{
	return text ? arena_printf(&s->strings, "\"%s\"", text) : "null";
}

static void add_frame(struct story *s, struct buffer *line, const struct place *place)
{
	buffer_printf(line, " %s", place->address);
	buffer_printf(&s->truth, "{\"function\":%s,\"binary\":%s},", json_text(s, place->function),
		      json_text(s, place->binary));
}

/* As in real programs, a stack keeps much of the one before. */
static void move_stack(struct story *s, struct thread *thread)
{
	thread->depth -= below(&s->random, MIN(thread->depth, 5));
	for (unsigned calls = below(&s->random, 4); calls && thread->depth < DEPTH_MAX; calls--)
		thread->stack[thread->depth++] = below(&s->random, COUNT_OF(places) + 2);
}

static void take_sample(struct story *s, struct thread *thread)
{
	AUTO_BUFFER struct buffer line = { 0 };
	const char *event = below(&s->random, 5) ? "cpu-clock" : "page-faults";
	unsigned weight = 1 + below(&s->random, 9);
	unsigned kernel_depth = below(&s->random, 4) ? 0 : 1 + below(&s->random, 2);

	move_stack(s, thread);
	buffer_printf(&line, "sample event=%s period=%u", event, weight);
	buffer_printf(&s->truth,
		      "{\"time\":%" PRIu64 ",\"pid\":%u,\"tid\":%u,\"thread\":\"%s\",\"cpu\":%u,"
		      "\"event\":\"%s\",\"weight\":%u,\"stack\":[",
		      s->time, thread->leader->tid, thread->tid, thread->name, s->cpu, event,
		      weight);
	for (unsigned i = 0; i < thread->depth; i++) {
		size_t index = thread->stack[i];
		const struct place *plugin = plugins[thread->leader->plugin];
		add_frame(s, &line,
			  index < COUNT_OF(places) ? &places[index] :
						     &plugin[index - COUNT_OF(places)]);
	}
	for (unsigned i = 0; i < kernel_depth; i++)
		add_frame(s, &line, &kernel_places[i]);
	s->truth.size--; /* the last comma */
	buffer_puts(&s->truth, "]}\n");
	add_record(s, thread, buffer_text(&line));
}

static bool has_followers(const struct story *s, const struct thread *leader)
{
	for (unsigned i = 0; i < s->thread_count; i++) {
		if (s->threads[i].leader == leader && &s->threads[i] != leader)
			return true;
	}
	return false;
}

/* Starts a thread or a process. When all ids are taken, it reuses one whose exit was lost. */
static void fork_from(struct story *s, struct thread *parent)
{
	unsigned slot =
		s->thread_count < THREADS_MAX ? s->thread_count++ : below(&s->random, THREADS_MAX);
	struct thread *child = &s->threads[slot];

	if (child == parent || has_followers(s, child))
		return;
	*child = *parent;
	child->tid = FIRST_PID + slot;
	child->plugin = parent->leader->plugin;
	if (below(&s->random, 2))
		child->leader = child;
	add_record(s, child,
		   arena_printf(&s->strings, "fork ppid=%u ptid=%u", parent->leader->tid,
				parent->tid));
}

static void rename_thread(struct story *s, struct thread *thread)
{
	thread->name = thread_names[below(&s->random, COUNT_OF(thread_names))];
	add_record(s, thread, arena_printf(&s->strings, "comm \"%s\"", thread->name));
}

static void swap_plugin(struct story *s, struct thread *thread)
{
	thread->leader->plugin ^= 1;
	add_record(s, thread,
		   arena_printf(&s->strings, "mmap %s", plugins[thread->leader->plugin][0].binary));
}

static void make_up(struct story *s)
{
	static void (*const changes[])(struct story *,
				       struct thread *) = { fork_from, rename_thread, swap_plugin };

	s->threads[0] = (struct thread){
		.tid = FIRST_PID, .leader = s->threads, .name = "app", .depth = 1
	};
	s->thread_count = 1;
	for (unsigned step = 0; step < STEPS; step++) {
		struct thread *thread = &s->threads[below(&s->random, s->thread_count)];
		unsigned action = below(&s->random, 20);

		s->time = FIRST_TIME + step * TICK;
		s->cpu = below(&s->random, CPUS);
		(action < COUNT_OF(changes) ? changes[action] : take_sample)(s, thread);
	}
}

static void print_records_of_cpu(const struct story *s, unsigned cpu, size_t from, size_t to)
{
	for (size_t i = from; i < to; i++) {
		if (s->records.items[i].cpu == cpu)
			puts(s->records.items[i].line);
	}
}

/* Time passes while the recorder goes from buffer to buffer, so rounds overlap. */
static void print_in_rounds(const struct story *s, uint64_t random, bool with_markers)
{
	size_t drained[CPUS] = { 0 };
	size_t longest_pause = 2U << below(&random, 7);
	size_t now = 0;

	while (drained[0] < s->records.count) {
		for (unsigned cpu = 0; cpu < CPUS; cpu++) {
			size_t pause = below(&random, longest_pause);
			now = MIN(now + pause, s->records.count);
			print_records_of_cpu(s, cpu, drained[cpu], now);
			drained[cpu] = now;
		}
		if (with_markers)
			puts("round");
	}
}

static void print_script(const struct story *s, const char *layout, uint64_t random)
{
	fputs(declarations, stdout);
	if (str_equal(layout, "sorted")) {
		array_for_each (record, &s->records)
			puts(record->line);
	} else if (str_equal(layout, "threads")) {
		for (unsigned cpu = 0; cpu < CPUS; cpu++) {
			printf("stream %u\n", cpu);
			print_records_of_cpu(s, cpu, 0, s->records.count);
		}
	} else {
		print_in_rounds(s, random, str_equal(layout, "rounds"));
	}
}

static uint64_t parse_seed(const char *text)
{
	return hash_u64(strtoull(text, NULL, 10));
}

int main(int argc, char **argv)
{
	bool wants_truth = argc == 3 && str_equal(argv[2], "truth");

	if (!wants_truth && argc != 4) {
		fputs("usage: random_story SEED truth | SEED LAYOUT SEED2\n", stderr);
		return 2;
	}
	struct story story = { .random = parse_seed(argv[1]) };
	make_up(&story);
	if (wants_truth)
		fputs(buffer_text(&story.truth), stdout);
	else
		print_script(&story, argv[2], parse_seed(argv[3]));
	array_free(&story.records);
	buffer_deinit(&story.truth);
	arena_deinit(&story.strings);
	return 0;
}
