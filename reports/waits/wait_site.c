#include "reports/waits/wait_site.h"

#include "reports/owners.h"

/* Only the order of rows and the choice of a name depend on these, and no figure does. */
static const char *const *const pattern_texts[SITE_PATTERN_COUNT] = {
	[SITE_LOCK] = (const char *const[]){ "re:^[^(]*(lll_lock_wait|mutex_(timed|clock)?lock|"
					     "rwlock_\\w*lock|MutexLock|"
					     "lock_contended|_setlk|Lock(Acquire|Slow|Contended)|"
					     "MonitorEnter|Monitor::enter)",
					     "re:^([^(]*[:.])?_*(f?lock|lock_shared|(R|Exclusive|"
					     "Shared)?Lock|take_gil)([(<]|$)",
					     NULL },
	[SITE_EVENT_LOOP] =
		(const char *const[]){
			"re:^(\\w*_)?(epoll_p?wait2?|p?poll|p?select6?|accept4?|io_uring_enter|"
			"pause|"
			"sig(timed)?wait(info)?|sigsuspend|wait(4|id|pid)|pthread_\\w*join\\w*|"
			"binder_thread_read)(\\.|$)",
			"=std::thread::join", NULL },
	[SITE_YIELD] = (const char *const[]){ "sched_yield", NULL },
	/* The ways into the kernel, into its scheduler and into a wakeup, which say nothing. */
	[SITE_GLUE] =
		(const char *const[]){
			"@plt", "=syscall",
			"re:^(entry_|asm_|el[01]t?_|do_el0_|invoke_syscall|do_"
			"syscall_|x64_sys_call|"
			"ret_fast_syscall|perf_trace_|trace_|_*(io_|preempt_)?"
			"schedule|try_to_wake_up|ttwu_|"
			"_*wake_up|\\w*wake_\\w*function|folio_wake|s?wake_up_|pollwake|ep_"
			"poll_callback|complete)",
			NULL },
	[SITE_LOOPBACK] = (const char *const[]){ "=process_backlog", NULL },
	[SITE_INTERRUPT_EXIT] = (const char *const[]){ "re:^_*irq_exit", NULL },
};

bool site_rules_read(struct site_rules *rules, struct request *request, struct error *err)
{
	if (!owners_breakdown(request, "@kernel", &rules->owners, err) ||
	    !args_count(&request->args, "depth", 1, UINT32_MAX, &rules->owners.depth, err))
		return false;
	for (size_t i = 0; i < SITE_PATTERN_COUNT; i++) {
		size_t count = 0;

		while (pattern_texts[i][count])
			count++;
		rules->patterns[i] = settings_compile(&request->settings, pattern_texts[i], count,
						      PATTERN_FOR_SKIPPING, err);
		if (!rules->patterns[i])
			return false;
	}
	return true;
}

void site_finder_init(struct site_finder *finder, const struct site_rules *rules,
		      struct frame_grouper grouper)
{
	*finder = (struct site_finder){ 0 };
	classifier_init(&finder->classifier, &rules->owners, grouper,
			&(struct row_table){ .slots = 1 });
	for (size_t i = 0; i < SITE_PATTERN_COUNT; i++)
		finder->matchers[i] =
			(struct matcher){ .pattern = rules->patterns[i], .frames = grouper.frames };
	finder->preempted_mark = frame_grouper_mark(&finder->classifier.grouper, "[preempted]");
	finder->interrupt_mark = frame_grouper_mark(&finder->classifier.grouper, "[interrupt]");
}

void site_finder_deinit(struct site_finder *finder)
{
	classifier_deinit(&finder->classifier);
	for (size_t i = 0; i < SITE_PATTERN_COUNT; i++)
		matcher_deinit(&finder->matchers[i]);
	buffer_deinit(&finder->site);
}

bool waker_is_thread(const struct frame_table *frames, uint32_t waker)
{
	return waker != FRAME_NONE && !(frame_table_get(frames, waker)->key.flags & FRAME_MARK);
}

static bool holds(struct site_finder *finder, enum site_pattern pattern, const uint32_t *frames,
		  size_t depth)
{
	return matcher_innermost(&finder->matchers[pattern], frames, depth) < depth;
}

static const struct frame_key *key_of(const struct site_finder *finder, uint32_t frame)
{
	return &frame_table_get(finder->classifier.grouper.frames, frame)->key;
}

static bool is_telling(struct site_finder *finder, uint32_t frame)
{
	return key_of(finder, frame)->raw && !(key_of(finder, frame)->flags & FRAME_MARK) &&
	       !matcher_test(&finder->matchers[SITE_GLUE], frame);
}

static uint32_t group_of(struct site_finder *finder, uint32_t frame)
{
	return frame_grouper_get(&finder->classifier.grouper, frame);
}

static uint32_t innermost_telling(struct site_finder *finder, const uint32_t *frames, size_t depth)
{
	for (size_t i = 0; i < depth; i++)
		if (is_telling(finder, frames[i]))
			return group_of(finder, frames[i]);
	return FRAME_NONE;
}

/* What the owner called. Without an owner, where the thread entered the kernel or the scheduler. */
static uint32_t find_call(struct site_finder *finder, const struct sample *wait, size_t owner)
{
	size_t in_kernel = 0;

	if (wait->wait->state == WAIT_RUNNABLE && !(wait->wait->gaps & WAIT_LACKS_STACK) &&
	    !holds(finder, SITE_YIELD, wait->frames, owner))
		return finder->preempted_mark;
	if (owner == wait->depth) {
		while (in_kernel < owner &&
		       key_of(finder, wait->frames[in_kernel])->flags & FRAME_KERNEL)
			in_kernel++;
		if (in_kernel == owner)
			return innermost_telling(finder, wait->frames, owner);
		owner = in_kernel + 1;
	}
	while (owner--)
		if (is_telling(finder, wait->frames[owner]))
			return group_of(finder, wait->frames[owner]);
	return FRAME_NONE;
}

static uint32_t append_frame(struct site_finder *finder, uint32_t group)
{
	buffer_append(&finder->site, &group, sizeof(group));
	return 1;
}

/* Returns how many it appended. */
static uint32_t append_frames(struct site_finder *finder, const struct sample *stack, size_t first,
			      size_t limit)
{
	uint32_t count = 0;

	while (count < limit && first + count < stack->depth)
		count += append_frame(finder, group_of(finder, stack->frames[first + count]));
	return count;
}

/* A soft interrupt is the thread's own work only when it delivers a packet over loopback. */
static bool is_interrupt(struct site_finder *finder, const struct waker *waker)
{
	if (waker->context != WAKEUP_IN_SOFTIRQ)
		return waker->context == WAKEUP_IN_INTERRUPT;
	return !holds(finder, SITE_LOOPBACK, waker->frames, waker->depth) ||
	       holds(finder, SITE_INTERRUPT_EXIT, waker->frames, waker->depth);
}

/* An interrupt or a kernel thread has no owner, and is known by its function in the kernel. */
static void append_waker(struct site_finder *finder, const struct waker *waker,
			 struct wait_site *site)
{
	const struct sample stack = { .frames = waker->frames, .depth = waker->depth };
	bool by_interrupt = is_interrupt(finder, waker);
	size_t owner = by_interrupt ? stack.depth : owner_of_leaf(&finder->classifier, &stack);

	site->waker = by_interrupt ? finder->interrupt_mark : waker->thread;
	site->waker_path_length =
		append_frames(finder, &stack, owner, finder->classifier.breakdown->depth);
	if (site->waker_path_length)
		return;

	size_t depth = 0;
	while (depth < stack.depth && key_of(finder, stack.frames[depth])->flags & FRAME_KERNEL)
		depth++;

	uint32_t function = innermost_telling(finder, stack.frames, depth);
	site->waker_path_length = append_frame(
		finder, function != FRAME_NONE ? function : finder->classifier.end_mark);
}

const struct wait_site *site_finder_locate(struct site_finder *finder, const struct sample *wait)
{
	size_t owner = owner_of_leaf(&finder->classifier, wait);
	size_t depth = finder->classifier.breakdown->depth;
	struct wait_site site = { .thread = sample_thread_id(wait),
				  .thread_name = wait->thread,
				  .call = find_call(finder, wait, owner),
				  .waker = FRAME_NONE };

	if (holds(finder, SITE_LOCK, wait->frames, wait->depth))
		site.kind = WAIT_FOR_LOCK;
	else if (wait->wait->gaps & WAIT_LACKS_START ||
		 holds(finder, SITE_EVENT_LOOP, wait->frames, owner))
		site.kind = WAIT_FOR_WORK;

	finder->site.size = 0;
	buffer_append(&finder->site, &site, sizeof(site));
	site.path_length = owner == wait->depth ?
				   append_frame(finder, finder->classifier.end_mark) :
				   append_frames(finder, wait, owner, depth);
	site.caller_count = append_frames(finder, wait, owner + depth, SITE_CALLERS);
	if (wait->waker)
		append_waker(finder, wait->waker, &site);
	return memcpy(finder->site.data, &site, sizeof(site));
}
