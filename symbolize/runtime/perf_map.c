/* A line is "START SIZE NAME", the numbers in hex. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/str.h"
#include "symbolize/runtime/runtime.h"

/* Read in pieces, so that a large map never stands in memory twice. Every good line fits in one. */
enum { PIECE_SIZE = 2 * RUNTIME_MAX_NAME };
#define MAX_MAP_SIZE ((uint64_t)4 << 30)

struct map_reader {
	struct symtab *symbols;
	size_t bad_lines;
	bool in_overlong_line;
};

static const char *skip_blanks(const char *at, const char *end)
{
	while (at < end && (*at == ' ' || *at == '\t'))
		at++;
	return at;
}

static int hex_digit(char letter)
{
	if (letter >= '0' && letter <= '9')
		return letter - '0';
	letter |= 'a' - 'A';
	return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* Steps over a number and the blanks that must follow it. */
static bool take_hex(const char **position, const char *end, uint64_t *value)
{
	const char *first = *position;
	if (end - first > 2 && first[0] == '0' && (first[1] == 'x' || first[1] == 'X'))
		first += 2;

	const char *at = first;
	uint64_t number = 0;
	for (; at < end && hex_digit(*at) >= 0 && !(number >> 60); at++)
		number = number << 4 | (uint64_t)hex_digit(*at);
	*value = number;
	*position = skip_blanks(at, end);
	return at > first && *position > at;
}

static bool add_line(struct symtab *symbols, const char *at, const char *end)
{
	while (at < end && end[-1] == '\r')
		end--;
	if (end - at > RUNTIME_MAX_NAME)
		return false;
	at = skip_blanks(at, end);
	if (at == end)
		return true;

	uint64_t start;
	uint64_t size;
	if (!take_hex(&at, end, &start) || !take_hex(&at, end, &size))
		return false;
	size_t length = (size_t)(end - at);
	if (!length || memchr(at, '\0', length) || size > UINT32_MAX || start + size < start)
		return false;
	/* To a symbol table, size 0 would mean everything up to the next symbol. */
	if (size)
		symtab_add(symbols, (struct symbol){ .start = start,
						     .name = symtab_keep_name(symbols, at, length),
						     .size = (uint32_t)size });
	return true;
}

static void take_line(struct map_reader *reader, const char *line, const char *end)
{
	if (reader->in_overlong_line || !add_line(reader->symbols, line, end))
		reader->bad_lines++;
	reader->in_overlong_line = false;
}

/* Returns the start of the line that has no ending yet. */
static const char *take_whole_lines(struct map_reader *reader, const char *at, const char *end)
{
	for (const char *newline; (newline = memchr(at, '\n', (size_t)(end - at)));
	     at = newline + 1)
		take_line(reader, at, newline);
	return at;
}

static struct symtab *finish(struct map_reader *reader, const char *rest, size_t size,
			     size_t *bad_lines)
{
	take_line(reader, take_whole_lines(reader, rest, rest + size), rest + size);
	symtab_freeze(reader->symbols, SYMTAB_LATER_WINS);
	*bad_lines = reader->bad_lines;
	return reader->symbols;
}

struct symtab *perf_map_parse(const void *bytes, size_t size, size_t *bad_lines)
{
	struct map_reader reader = { .symbols = symtab_create() };
	return finish(&reader, size ? bytes : "", size, bad_lines);
}

/* Takes all but the last piece, which is left in `piece`. Returns its size, or -1. */
static ssize_t take_full_pieces(struct map_reader *reader, int fd, char *piece, struct error *err)
{
	size_t held = 0;
	for (uint64_t total = 0; total <= MAX_MAP_SIZE;) {
		ssize_t got = file_read(fd, piece + held, PIECE_SIZE - held, err);
		if (got < 0)
			return -1;
		if (held + (size_t)got < PIECE_SIZE)
			return (ssize_t)held + got;
		total += (size_t)got;

		const char *rest = take_whole_lines(reader, piece, piece + PIECE_SIZE);
		if (rest == piece)
			reader->in_overlong_line = true;
		held = rest == piece ? 0 : (size_t)(piece + PIECE_SIZE - rest);
		memmove(piece, rest, held);
	}
	error_format(err, ERROR_UNSUPPORTED, "larger than the limit of %d GiB",
		     (int)(MAX_MAP_SIZE >> 30));
	return -1;
}

struct symtab *perf_map_read(const char *path, size_t *bad_lines, struct error *err)
{
	*bad_lines = 0;
	AUTO_CLOSE int fd = file_open_regular(path, err);
	if (fd < 0)
		return NULL;

	struct map_reader reader = { .symbols = symtab_create() };
	AUTO_FREE char *piece = mem_alloc(PIECE_SIZE);
	ssize_t size = take_full_pieces(&reader, fd, piece, err);
	if (size < 0) {
		symtab_destroy(reader.symbols);
		return NULL;
	}
	return finish(&reader, piece, (size_t)size, bad_lines);
}

bool perf_map_pid(const char *path, int32_t *pid)
{
	const char *name = path_basename(path);
	char *end;

	if (!str_starts_with(name, "perf-"))
		return false;
	long number = strtol(name + strlen("perf-"), &end, 10);
	*pid = (int32_t)number;
	return number > 0 && number <= INT32_MAX && str_equal(end, ".map");
}

/* The last number of the NSpid line is the pid in the innermost namespace. */
static long innermost_pid(int32_t pid)
{
	AUTO_FREE char *path = mem_printf("/proc/%d/status", pid);
	AUTO_FREE char *line = NULL;
	FILE *status = fopen(path, "re");
	long inner = 0;

	if (!status)
		return 0;
	for (size_t capacity = 0; !inner && getline(&line, &capacity, status) > 0;)
		if (str_starts_with(line, "NSpid:\t"))
			inner = strtol(strrchr(line, '\t'), NULL, 10);
	fclose(status);
	return inner;
}

char *perf_map_in_container(int32_t pid)
{
	long inner = innermost_pid(pid);
	char *path = inner ? mem_printf("/proc/%d/root/tmp/perf-%ld.map", pid, inner) : NULL;

	if (path && file_is_regular(path))
		return path;
	free(path);
	return NULL;
}
