#include "symbolize/elf/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

#ifdef HAVE_DEBUGINFOD
#include <elfutils/debuginfod.h>
#include <time.h>
#include <unistd.h>
#endif

#include "base/file.h"
#include "base/job.h"
#include "base/once.h"
#include "base/shortage.h"
#include "symbolize/elf/paths.h"

struct symbol_servers {
	char *names; /* the URLs, for messages */
	/* Until the first request has ended, others wait rather than each run into the time-out. */
	struct once first_request;
	atomic_bool timed_out;
};

/* A URL may hold "user:password@". */
static void *load_servers(const void *urls, struct error *err)
{
	struct symbol_servers *servers = mem_zeroed(1, sizeof(*servers));
	AUTO_FREE char *copy = mem_strdup(urls);
	struct buffer names = { 0 };

	(void)err;
	for (char *rest, *url = strtok_r(copy, " ", &rest); url; url = strtok_r(NULL, " ", &rest)) {
		char *host = strstr(url, "://") ? strstr(url, "://") + strlen("://") : url;
		char *at = memrchr(host, '@', strcspn(host, "/"));

		buffer_printf(&names, "%s%.*s%s", names.size ? " or " : "", (int)(host - url), url,
			      at ? at + 1 : host);
	}
	servers->names = buffer_release(&names);
	return servers;
}

static void destroy_servers(void *item)
{
	struct symbol_servers *servers = item;

	free(servers->names);
	free(servers);
}

struct symbol_servers *symbol_servers_get(struct binary_lease *lease)
{
	static const struct item_type type = { .load = load_servers, .destroy = destroy_servers };
	const char *urls = getenv("DEBUGINFOD_URLS");
	struct error unused;

	if (!urls || !*urls)
		return NULL;
	return binary_lease_get(lease, &type, &(struct item_key){ .text = urls }, urls, &unused);
}

static void note_failure(struct file_search *search, const char *label, enum warning_kind kind,
			 const char *reason)
{
	binary_files_note(search->files, label, ATTEMPT_UNREADABLE, reason);
	array_last(&search->files->attempts)->refusal = kind;
}

#ifdef HAVE_DEBUGINFOD

/* Loaded on first use and for good: linking it would make every start pay for libcurl and TLS. */
static const char library_name[] = "libdebuginfod.so.1";

typedef typeof(debuginfod_find_debuginfo) find_function;

enum { DEFAULT_TIMEOUT_SECONDS = 90 }; /* libdebuginfod's */

/*
 * By default, libdebuginfod waits three times for a server that does not answer, and only the
 * environment could tell it otherwise. So its progress callback ends a request at the first
 * time-out.
 */
struct download_watch {
	typeof(debuginfod_get_url) *get_url;
	long bytes;
	double last_progress; /* in seconds */
	bool gave_up;
};

/* Of the request on this thread. The callback could find it only through another dlsym. */
static _Thread_local struct download_watch watch;

static double now_in_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Until a server has answered, there is no URL, and `bytes` only counts the calls. */
static int on_progress(debuginfod_client *client, long bytes, long total)
{
	const char *setting = getenv("DEBUGINFOD_TIMEOUT");
	long timeout = setting ? strtol(setting, NULL, 10) : DEFAULT_TIMEOUT_SECONDS;
	bool may_retry = getenv("DEBUGINFOD_RETRY_LIMIT") || timeout <= 0;
	struct error ignored;

	(void)total;
	if (watch.get_url(client) && bytes != watch.bytes) {
		watch.bytes = bytes;
		watch.last_progress = now_in_seconds();
	}
	watch.gave_up |= !job_goes_on(&ignored) ||
			 (!may_retry && now_in_seconds() - watch.last_progress >= (double)timeout);
	return watch.gave_up;
}

struct download {
	struct symbol_servers *servers;
	debuginfod_client *client;
	find_function *find;
	const char *kind; /* "debuginfo" or "executable" */
};

/* Where libdebuginfod keeps what it has downloaded. It has no call that looks only there. */
static char *cached_download(const char *id, const char *kind)
{
	static const char *const places[][2] = {
		{ "DEBUGINFOD_CACHE_PATH", "" },
		{ "XDG_CACHE_HOME", "/debuginfod_client" },
		{ "HOME", "/.cache/debuginfod_client" },
	};

	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (getenv(places[i][0]))
			return mem_printf("%s%s/%s/%s", getenv(places[i][0]), places[i][1], id,
					  kind);
	return NULL;
}

/* A descriptor, or a negated errno. */
static int find_watched(const struct download *download, const char *id, char **path)
{
	struct stat status;

	watch = (struct download_watch){ .get_url = watch.get_url,
					 .last_progress = now_in_seconds() };

	int result = download->find(download->client, (const unsigned char *)id, 0, path);
	if (result >= 0 || !watch.gave_up)
		return result;

	/* Before version 0.189, it takes an ended request for a miss, and remembers that. */
	AUTO_FREE char *mark = cached_download(id, download->kind);
	if (mark && stat(mark, &status) == 0 && !status.st_size)
		unlink(mark);
	return -ETIME;
}

/* 0 and the file's path, or a negated errno. */
static int request(const struct download *download, const char *id, char **path)
{
	struct symbol_servers *servers = download->servers;
	struct stat status;

	bool is_first = once_begin(&servers->first_request);
	if (servers->timed_out) {
		/* An empty file there marks one that no server had. */
		*path = cached_download(id, download->kind);
		return *path && stat(*path, &status) == 0 && status.st_size ? 0 : -ETIME;
	}

	AUTO_CLOSE int result = find_watched(download, id, path);
	if (result == -ETIME || result == -ETIMEDOUT)
		servers->timed_out = true;
	if (is_first)
		once_end(&servers->first_request);
	return result < 0 ? result : 0;
}

static void fetch(struct file_search *search, const struct download *download)
{
	struct id_variants ids = id_variants_of(&search->build_id);

	for (size_t i = 0; i < ids.count; i++) {
		AUTO_FREE char *path = NULL;
		int result = request(download, ids.items[i].hex, &path);
		if (result == 0) {
			search_try(search, path, WARN_NONE);
			return;
		}
		AUTO_FREE char *label =
			mem_printf("debuginfod:%s/%s", ids.items[i].hex, download->kind);
		if (result != -ENOENT) {
			AUTO_FREE char *reason = mem_printf("%s: %s", download->servers->names,
							    result == -ETIME ? "no answer in time" :
									       strerror(-result));
			shortage_note(-result, label);
			note_failure(search, label, WARN_SERVER_FAILED, reason);
			return;
		}
		binary_files_note(search->files, label, ATTEMPT_ABSENT, NULL);
	}
}

static bool ask_servers(struct symbol_servers *servers, struct file_search *search)
{
	void *library = dlopen(library_name, RTLD_NOW);

	if (!library)
		return false;
	typeof(debuginfod_begin) *begin = dlsym(library, "debuginfod_begin");
	typeof(debuginfod_end) *end = dlsym(library, "debuginfod_end");
	find_function *find_debuginfo = dlsym(library, "debuginfod_find_debuginfo");
	find_function *find_executable = dlsym(library, "debuginfod_find_executable");
	typeof(debuginfod_set_progressfn) *set_progress =
		dlsym(library, "debuginfod_set_progressfn");
	watch.get_url = dlsym(library, "debuginfod_get_url");

	bool has_all =
		begin && end && find_debuginfo && find_executable && set_progress && watch.get_url;
	debuginfod_client *client = has_all ? begin() : NULL;
	if (!client)
		return false;
	set_progress(client, on_progress);

	if (search_lacks_symbols(search))
		fetch(search, &(struct download){ .servers = servers,
						  .client = client,
						  .find = find_debuginfo,
						  .kind = "debuginfo" });
	if (!search->files->runtime && !search_is_complete(search))
		fetch(search, &(struct download){ .servers = servers,
						  .client = client,
						  .find = find_executable,
						  .kind = "executable" });
	end(client);
	return true;
}

/* 0 and the file's path, or a negated errno. */
static int request_source(const char *build_id, const char *source, char **path)
{
	void *library = dlopen(library_name, RTLD_NOW);

	if (!library)
		return -ELIBACC;
	typeof(debuginfod_begin) *begin = dlsym(library, "debuginfod_begin");
	typeof(debuginfod_end) *end = dlsym(library, "debuginfod_end");
	typeof(debuginfod_find_source) *find = dlsym(library, "debuginfod_find_source");
	debuginfod_client *client = begin && end && find ? begin() : NULL;
	if (!client)
		return -ELIBACC;

	AUTO_CLOSE int result = find(client, (const unsigned char *)build_id, 0, source, path);
	end(client);
	return result < 0 ? result : 0;
}

#else

static int request_source(const char *build_id, const char *source, char **path)
{
	(void)build_id;
	(void)source;
	*path = NULL;
	return -ELIBACC;
}

static bool ask_servers(struct symbol_servers *servers, struct file_search *search)
{
	(void)servers;
	(void)search;
	return false;
}

#endif

void debuginfod_search(struct symbol_servers *servers, struct file_search *search)
{
	if (!servers || !search->build_id.size || search->wanted->offline ||
	    search_is_complete(search))
		return;
	if (!ask_servers(servers, search))
		note_failure(search, "debuginfod", WARN_NO_DEBUGINFOD,
			     "libdebuginfod cannot be loaded, or was not there at build time");
}

bool debuginfod_fetch_source(const char *build_id, const char *source, char **path,
			     struct error *err)
{
	const char *urls = getenv("DEBUGINFOD_URLS");
	int result = urls && *urls ? request_source(build_id, source, path) : -ENOENT;

	return result == 0 || result == -ENOENT ||
	       error_set(err, ERROR_IO, "%s",
			 result == -ETIME ? "no answer in time" : strerror(-result));
}
