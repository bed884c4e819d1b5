#include "symbolize/kernel/kallsyms_search.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "symbolize/kernel/kallsyms_load.h"
#include "symbolize/kernel/running.h"

/* Every kernel that moves itself at boot does so by a multiple of this. */
enum { PAGE = 4096 };
/* Old kernels list a few symbols far above their image, beyond the modules. */
enum { LARGEST_IMAGE = 256 << 20 };

enum origin {
	ORIGIN_USER,
	ORIGIN_RECORDING,
	ORIGIN_SYMFS,
	ORIGIN_SAME_BUILD,   /* by its build id; perhaps of another boot */
	ORIGIN_SAME_KERNEL,  /* by its release and host; likewise */
	ORIGIN_SAME_RELEASE, /* on another host, where only an equal anchor shows the same kernel */
	ORIGIN_ANY_KERNEL,   /* for a recording that does not say which its kernel was */
};

/*
 * perf ends the kernel's map at _etext or _edata. Once it has loaded the kernel's symbols, as for
 * the later files of --switch-output, it ends it a page or two after the last of them.
 */
static bool is_end_of_map(const struct kallsyms_landmarks *landmarks, uint64_t map_end)
{
	return map_end == landmarks->text_end || map_end == landmarks->data_end ||
	       (map_end % PAGE == 0 && map_end - landmarks->last_loaded <= 2 * PAGE);
}

/* Other recorders end the map somewhere above the whole image, which says nothing. */
static bool has_other_size(const struct kallsyms_landmarks *landmarks, uint64_t map_end)
{
	return landmarks->text_end && map_end > landmarks->anchor &&
	       map_end <= landmarks->highest && map_end - landmarks->anchor < LARGEST_IMAGE &&
	       !is_end_of_map(landmarks, map_end);
}

static bool has_recorded_range(const struct kallsyms_landmarks *landmarks,
			       const struct recorded_kernel *recorded)
{
	return landmarks->anchor == recorded->anchor_address && recorded->map_end &&
	       is_end_of_map(landmarks, recorded->map_end);
}

/* Works out the shift. Returns why the table cannot be used, or NULL. */
static const char *find_shift(struct chosen_kallsyms *found, const struct recorded_kernel *recorded,
			      enum origin origin)
{
	const struct kallsyms_landmarks *landmarks = &found->table.landmarks;

	if (origin == ORIGIN_RECORDING)
		return NULL;
	if (origin == ORIGIN_ANY_KERNEL) {
		found->matches_by_address_range = true;
		return has_recorded_range(landmarks, recorded) ?
			       NULL :
			       "the recording does not name its "
			       "kernel, and this one lies elsewhere";
	}
	if (!has_anchor(recorded)) {
		found->is_unanchored = origin == ORIGIN_SAME_BUILD || origin == ORIGIN_SAME_KERNEL;
		return NULL;
	}
	if (!landmarks->anchor) {
		found->is_unanchored = true;
		return origin == ORIGIN_USER ? NULL : "it lacks the symbol that places the kernel";
	}

	found->shift = recorded->anchor_address - landmarks->anchor;
	if (origin == ORIGIN_SAME_RELEASE && found->shift)
		return "nothing but the release says that it is the recorded kernel's";
	if (found->shift % PAGE || (origin != ORIGIN_SAME_BUILD && recorded->map_end &&
				    has_other_size(landmarks, recorded->map_end - found->shift)))
		return "it is another kernel's: the code does not start and end as recorded";
	return NULL;
}

static void reject(const struct kernel_request *request, const char *path, enum origin origin,
		   enum attempt_outcome outcome, const char *reason)
{
	binary_files_note(request->files, path, outcome, reason);
	if (origin == ORIGIN_USER || origin == ORIGIN_SYMFS)
		warn(request->warnings, WARN_KERNEL_SOURCE_REFUSED, .path = path, .detail = reason);
}

/* kallsyms of the recorded boot replaces that of another boot, whose modules lay elsewhere. */
static void consider(const struct kernel_request *request, struct chosen_kallsyms *best,
		     struct kallsyms table, const char *path, enum origin origin)
{
	struct chosen_kallsyms found = { .table = table, .was_given = origin == ORIGIN_USER };
	const char *refusal = find_shift(&found, request->recorded, origin);

	if (refusal) {
		reject(request, path, origin, ATTEMPT_REFUSED, refusal);
		return;
	}
	found.attempt = request->files->attempts.count;
	binary_files_note(request->files, path, ATTEMPT_OUTRANKED, NULL);
	found.path = array_last(&request->files->attempts)->path;
	if (!best->path || !found.shift)
		*best = found;
}

static void try_source(const struct kernel_request *request, struct chosen_kallsyms *best,
		       struct kallsyms_source source, enum origin origin)
{
	struct error err;

	source.anchor = request->recorded->anchor_symbol;
	const struct kallsyms *table = kallsyms_load(finder_lease(request->finder), &source, &err);
	if (table)
		consider(request, best, *table, source.path, origin);
	else
		reject(request, source.path, origin, ATTEMPT_UNREADABLE, err.text);
}

static void try_file(const struct kernel_request *request, struct chosen_kallsyms *best,
		     const char *path, enum origin origin)
{
	struct kallsyms_source source = { .path = path, .may_be_pipe = origin == ORIGIN_USER };

	if (path)
		try_source(request, best, source, origin);
}

static void try_given(const struct kernel_request *request, struct chosen_kallsyms *best)
{
	try_file(request, best, request->options->kallsyms, ORIGIN_USER);
}

static void try_embedded(const struct kernel_request *request, struct chosen_kallsyms *best)
{
	struct kallsyms_source source = { .path = "[embedded kallsyms]",
					  .text = request->recorded->kallsyms,
					  .size = request->recorded->kallsyms_size };

	if (source.size)
		try_source(request, best, source, ORIGIN_RECORDING);
}

char *kernel_kallsyms_name(const struct recorded_kernel *recorded)
{
	AUTO_FREE char *identity =
		mem_printf("%s %s %s %" PRIx64, build_id_format(&recorded->build_id).hex,
			   recorded->release ? recorded->release : "",
			   recorded->hostname ? recorded->hostname : "", recorded->anchor_address);

	return mem_printf(KALLSYMS_IN_SYMFS "-%016" PRIx64, hash_bytes(identity, strlen(identity)));
}

static void try_symfs(const struct kernel_request *request, struct chosen_kallsyms *best)
{
	AUTO_FREE char *own_name = kernel_kallsyms_name(request->recorded);
	AUTO_FREE char *path = finder_find_plain(request->finder, own_name, false);

	if (!path)
		path = finder_find_plain(request->finder, KALLSYMS_IN_SYMFS, false);
	try_file(request, best, path, ORIGIN_SYMFS);
}

static void try_running(const struct kernel_request *request, struct chosen_kallsyms *best)
{
	static const char path[] = "/proc/kallsyms";
	struct kernel_comparison running = compare_with_running_kernel(request->recorded);

	if (running.ids_are_known && !running.same_id) {
		binary_files_note(request->files, path, ATTEMPT_OTHER_BUILD, NULL);
		array_last(&request->files->attempts)->found = running_kernel_build_id();
	} else if (running.same_id) {
		try_file(request, best, path, ORIGIN_SAME_BUILD);
	} else if (running.same_release && running.same_hostname) {
		try_file(request, best, path, ORIGIN_SAME_KERNEL);
	} else if (running.same_release && has_anchor(request->recorded)) {
		try_file(request, best, path, ORIGIN_SAME_RELEASE);
	} else if (!request->recorded->release && has_anchor(request->recorded)) {
		try_file(request, best, path, ORIGIN_ANY_KERNEL);
	} else {
		binary_files_note(request->files, path, ATTEMPT_REFUSED,
				  "nothing shows that this machine runs the recorded kernel");
	}
}

/* After the running kernel, since perf never renews its copy when modules come and go. */
static void try_perf_cache(const struct kernel_request *request, struct chosen_kallsyms *best)
{
	AUTO_FREE char *path =
		finder_find_cached_kallsyms(request->finder, &request->recorded->build_id);
	try_file(request, best, path, ORIGIN_SAME_BUILD);
}

struct chosen_kallsyms kallsyms_search(const struct kernel_request *request)
{
	static void (*const sources[])(const struct kernel_request *, struct chosen_kallsyms *) = {
		try_given, try_embedded, try_symfs, try_running, try_perf_cache,
	};
	struct chosen_kallsyms best = { 0 };

	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		sources[i](request, &best);
		if (best.path && (best.was_given || !best.shift))
			break;
	}
	if (best.path)
		request->files->attempts.items[best.attempt].outcome = ATTEMPT_USED;
	return best;
}
