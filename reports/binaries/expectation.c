#include "reports/binaries/expectation.h"

#include "base/str.h"
#include "base/text/suggest.h"
#include "symbolize/elf/paths.h"

/* Fewer hex digits are more likely the name of a file, such as "cafe". */
enum { SHORTEST_ID = 4 };

bool expectation_init(struct expectation *expectation, const char *text, struct error *err)
{
	const char *equals = strchr(text, '=');
	struct build_id id;

	if (!equals || equals == text || !equals[1])
		return error_set(err, ERROR_USAGE,
				 "--expect takes NAME=PATH or NAME=BUILD-ID, not '%s'", text);
	*expectation =
		(struct expectation){ mem_strndup(text, (size_t)(equals - text)), equals + 1 };
	if (build_id_parse(equals + 1, strlen(equals + 1), &id) && id.size >= SHORTEST_ID)
		expectation->id = id;
	return true;
}

void expectation_deinit(struct expectation *expectation)
{
	free(expectation->name);
	free(expectation->finding);
}

/* The id of a file from a symfs or a symdir does not prove that this build ran. */
static const char *proven_id(const struct listed_binary *binary)
{
	if (binary->build_id)
		return binary->build_id;
	return binary->file_is_what_ran ? binary->file_build_id : NULL;
}

static bool has_id(const struct listed_binary *binary, const struct build_id *wanted)
{
	const char *hex = proven_id(binary);
	struct build_id id;

	return hex && build_id_parse(hex, strlen(hex), &id) && build_id_equal(&id, wanted);
}

/* The kernel records where symbolic links lead. */
static bool has_path(const struct listed_binary *binary, const char *wanted)
{
	AUTO_FREE char *resolved = realpath(wanted, NULL);
	AUTO_FREE char *recorded = path_undeleted(binary->path);

	return str_equal(recorded, wanted) || (resolved && str_equal(recorded, resolved));
}

static void describe_other(const struct expectation *expectation,
			   const struct listed_binary *binary, struct buffer *text)
{
	buffer_printf(text, "%s%s ran", text->size ? "; " : "", binary->path);
	if (proven_id(binary))
		buffer_printf(text, ", with build id %s", proven_id(binary));
	else if (expectation->id.size)
		buffer_puts(text, ", and its build id is unknown (record with --buildid-mmap)");
}

static char *describe_absence(const char *name, const struct binary_list *list)
{
	string_list names = { 0 };

	array_for_each (binary, &list->rows)
		array_push(&names, path_basename(binary->path));
	AUTO_FREE char *suggestion = suggest(name, names.items, names.count);
	array_free(&names);
	return mem_printf("no selected sample has a binary of that name%s", suggestion);
}

void expectation_check(struct expectation *expectation, const struct binary_list *list)
{
	AUTO_BUFFER struct buffer others = { 0 };
	const struct listed_binary *match = NULL;

	array_for_each (binary, &list->rows) {
		if (!binary_is_called(binary, expectation->name))
			continue;
		if (!(expectation->id.size ? has_id(binary, &expectation->id) :
					     has_path(binary, expectation->wanted)))
			describe_other(expectation, binary, &others);
		else if (!match)
			match = binary;
	}
	expectation->holds = match && !others.size;
	if (others.size)
		expectation->finding = buffer_release(&others);
	else if (match)
		expectation->finding = mem_printf("%s ran", match->path);
	else
		expectation->finding = describe_absence(expectation->name, list);
}
