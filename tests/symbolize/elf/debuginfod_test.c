/* Against a server of the test's own on loopback, which serves the folder "served". */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/symbolize/elf/binaries.h"

#define SERVED "served/buildid/" ID_A

struct server {
	int listener;
	pthread_t thread;
	atomic_int requests;
};

static void answer(int client)
{
	AUTO_BUFFER struct buffer body = { 0 };
	char request[4096] = "";
	char target[256];
	struct error err;

	for (size_t size = 0; size + 1 < sizeof(request) && !strstr(request, "\r\n\r\n"); size++)
		if (read(client, &request[size], 1) != 1)
			return;
	if (sscanf(request, "GET %255[/a-z0-9]", target) != 1)
		return;
	AUTO_FREE char *path = mem_printf("served%s", target);
	AUTO_CLOSE int fd = file_open_regular(path, &err);
	bool found = fd >= 0 && file_read_rest(fd, 1 << 20, &body, &err);
	dprintf(client, "HTTP/1.1 %s\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n",
		found ? "200 OK" : "404 Not Found", body.size);
	file_write(client, body.data, body.size, &err);
}

static void *serve(void *argument)
{
	struct server *server = argument;

	for (int client; (client = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
		server->requests++;
		answer(client);
		close(client);
	}
	return NULL;
}

static int start_server(void **state)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	struct server *server = mem_zeroed(1, sizeof(*server));
	socklen_t size = sizeof(address);

	*state = server;
	server->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (scratch_setup(state) || bind(server->listener, (struct sockaddr *)&address, size) ||
	    getsockname(server->listener, (struct sockaddr *)&address, &size) ||
	    listen(server->listener, 4))
		return -1;
	AUTO_FREE char *url = mem_printf("http://127.0.0.1:%d", ntohs(address.sin_port));
	return setenv("DEBUGINFOD_URLS", url, 1) || setenv("no_proxy", "*", 1) ||
	       setenv("DEBUGINFOD_CACHE_PATH", scratch_path("downloads"), 1) ||
	       pthread_create(&server->thread, NULL, serve, server);
}

static int stop_server(void **state)
{
	AUTO_FREE struct server *server = *state;

	shutdown(server->listener, SHUT_RDWR);
	pthread_join(server->thread, NULL);
	close(server->listener);
	return scratch_teardown(state);
}

static struct binary_files find_served(const char *path, bool offline)
{
#ifndef HAVE_DEBUGINFOD
	skip();
#endif
	return find((struct finder_options){ 0 },
		    (struct wanted_binary){ path, id_of(ID_A), .offline = offline });
}

static void only_what_is_lacking_is_fetched(void **state)
{
	struct server *server = *state;
	const char *full = build_library("full.so", ID_A);
	const char *stripped = derive(STRIP, full, SERVED "/executable");
	const char *download = scratch_path("downloads/" ID_A "/debuginfo");

	derive(KEEP_DEBUG, full, SERVED "/debuginfo");
	AUTO_FILES struct binary_files complete = find_served(full, false);
	AUTO_FILES struct binary_files offline = find_served(stripped, true);
	assert_file(complete.symbols, full);
	assert_file(offline.symbols, stripped);
	assert_int_equal(server->requests, 0);

	AUTO_FILES struct binary_files half = find_served(stripped, false);
	assert_file(half.runtime, stripped);
	assert_file(half.symbols, download);
	assert_int_equal(server->requests, 1);

	AUTO_FILES struct binary_files gone = find_served("/device/lib.so", false);
	assert_file(gone.runtime, scratch_path("downloads/" ID_A "/executable"));
	assert_file(gone.debug, download);
}

static void a_server_is_not_believed(void **state)
{
	(void)state;
	build_library(SERVED "/debuginfo", ID_B);
	AUTO_FILES struct binary_files files = find_served("/device/lib.so", false);
	assert_null(files.symbols);
	assert_attempt(&files, scratch_path("downloads/" ID_A "/debuginfo"), ATTEMPT_OTHER_BUILD);
	assert_attempt(&files, "debuginfod:" ID_A "/executable", ATTEMPT_ABSENT);
}

static void nothing_is_asked_without_the_variable(void **state)
{
	(void)state;
	build_library(SERVED "/debuginfo", ID_A);
	assert_int_equal(unsetenv("DEBUGINFOD_URLS"), 0);
	AUTO_FILES struct binary_files files = find_served("/device/lib.so", false);
	assert_null(files.symbols);
	array_for_each (attempt, &files.attempts)
		assert_null(strstr(attempt->path, "debuginfod"));
}

#define server_test(test) cmocka_unit_test_setup_teardown(test, start_server, stop_server)

int main(void)
{
	const struct CMUnitTest tests[] = {
		server_test(only_what_is_lacking_is_fetched),
		server_test(a_server_is_not_believed),
		server_test(nothing_is_asked_without_the_variable),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
