/*
 * A mapping file lists each class, and indented below it the members:
 *
 *	com.example.Player -> a.b:
 *	    int score -> a
 *	    1:4:void com.example.Timer.tick():20:23 -> b
 *	    1:4:void update(long):57 -> b
 *
 * Samples carry neither signatures nor line numbers, so methods are told apart by name alone and
 * the last line wins, as in simpleperf. Where calls were inlined, that is the outermost method.
 * Where it is one of several methods, the name is a guess, and gets a warning.
 */
#include <stdatomic.h>

#include "base/interner.h"
#include "base/map.h"
#include "base/str.h"
#include "base/text/text_file.h"
#include "symbolize/runtime/runtime.h"

#define ARROW " -> "
#define SYNTHESIZED_MARK "com.android.tools.r8.synthesized"

/* Names are ids of the interner, and the maps' values are such ids plus one. */
struct proguard {
	struct interner names;
	struct map classes;   /* the original name, by the obfuscated one */
	struct map methods;   /* the same, by original class and obfuscated method */
	struct map is_shared; /* by the same keys: several methods have that name */
	/* Likewise. With an absent method, the key stands for all that the class does not list. */
	struct map is_synthesized;
	_Atomic uint64_t first_guess; /* the lowest such key that was asked for, or UINT64_MAX */
};

struct mapping_reader {
	struct proguard *proguard;
	uint32_t class_name; /* INTERNER_ABSENT before the first */
	/* A comment can mark the previous method as synthesized by R8, which cancels its line. */
	uint64_t last_method;
	uint64_t displaced; /* the value that the line replaced, or 0 */
	/* What such a comment would be about, and what it would make its is_synthesized. */
	bool has_subject;
	uint64_t subject;
	bool subject_if_marked;
	/* Consecutive lines with one range, such as "1:4:", are a method and its inlined calls. */
	const char *last_line;
	uint64_t earlier_method; /* the value before the first of those lines, or 0 */
};

static bool is_blank(char letter)
{
	return letter == ' ' || letter == '\t';
}

static char *trimmed(char *text)
{
	size_t length = strlen(text);
	while (length && is_blank(text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, " \t");
}

static void set_subject(struct mapping_reader *reader, uint64_t key, bool displaces)
{
	struct map *is_synthesized = &reader->proguard->is_synthesized;
	bool was_synthesized = map_get(is_synthesized, key);

	reader->has_subject = true;
	reader->subject = key;
	reader->subject_if_marked = !displaces || was_synthesized;
	if (was_synthesized)
		*map_at(is_synthesized, key) = false;
}

static bool add_class(struct mapping_reader *reader, const char *original, const char *obfuscated)
{
	struct proguard *proguard = reader->proguard;
	size_t length = strlen(obfuscated) - 1;
	if (!length)
		return false;

	reader->class_name = interner_add_string(&proguard->names, original);
	*map_at(&proguard->classes, interner_add(&proguard->names, obfuscated, length)) =
		(uint64_t)reader->class_name + 1;
	set_subject(reader, map_pair(reader->class_name, INTERNER_ABSENT), false);
	return true;
}

static void end_method(struct mapping_reader *reader)
{
	struct proguard *proguard = reader->proguard;

	if (reader->earlier_method &&
	    reader->earlier_method != map_get(&proguard->methods, reader->last_method))
		*map_at(&proguard->is_shared, reader->last_method) = true;
}

static void begin_line(struct mapping_reader *reader, uint64_t method, const char *line)
{
	size_t range_length = strspn(line, "0123456789:");

	if (!reader->last_line || method != reader->last_method || !range_length ||
	    strncmp(line, reader->last_line, range_length) != 0) {
		end_method(reader);
		reader->earlier_method = map_get(&reader->proguard->methods, method);
	}
	reader->last_method = method;
	reader->last_line = line;
}

static bool add_member(struct mapping_reader *reader, const char *original, const char *obfuscated)
{
	struct proguard *proguard = reader->proguard;
	const char *after_type = strchr(original, ' ');
	if (!after_type || reader->class_name == INTERNER_ABSENT)
		return false;

	const char *name = after_type + strspn(after_type, " ");
	const char *parameters = strrchr(name, '(');
	if (!parameters)
		return true; /* a field */
	if (parameters == name || !strchr(parameters, ')'))
		return false;

	uint32_t name_id = interner_add(&proguard->names, name, (size_t)(parameters - name));
	begin_line(reader,
		   map_pair(reader->class_name, interner_add_string(&proguard->names, obfuscated)),
		   original);

	uint64_t *value = map_at(&proguard->methods, reader->last_method);
	reader->displaced = *value;
	*value = (uint64_t)name_id + 1;
	set_subject(reader, reader->last_method, reader->displaced);
	return true;
}

static void mark_synthesized(struct mapping_reader *reader)
{
	struct proguard *proguard = reader->proguard;

	if (reader->displaced)
		*map_at(&proguard->methods, reader->last_method) = reader->displaced;
	if (reader->has_subject)
		*map_at(&proguard->is_synthesized, reader->subject) = reader->subject_if_marked;
}

static bool read_line(struct mapping_reader *reader, char *line)
{
	line = trimmed(line);
	if (!*line || *line == '#') {
		if (strstr(line, SYNTHESIZED_MARK))
			mark_synthesized(reader);
		return true;
	}

	char *arrow = strstr(line, ARROW);
	if (!arrow)
		return false;
	*arrow = '\0';
	const char *original = trimmed(line);
	const char *obfuscated = trimmed(arrow + strlen(ARROW));

	reader->displaced = 0;
	reader->has_subject = false;
	return str_ends_with(obfuscated, ":") ? add_class(reader, original, obfuscated) :
						add_member(reader, original, obfuscated);
}

/* Releases the file. */
static bool read_mapping(struct proguard *proguard, struct text_file *file, struct error *err)
{
	struct mapping_reader reader = { .proguard = proguard, .class_name = INTERNER_ABSENT };
	bool ok = true;

	for (char *line; ok && (line = text_file_next_line(file));)
		ok = read_line(&reader, line) ||
		     error_set(err, ERROR_CORRUPT,
			       "line %zu: not a ProGuard or R8 mapping: expected 'CLASS -> NAME:', "
			       "or a member below one",
			       file->line_number);
	end_method(&reader);
	text_file_deinit(file);
	return ok;
}

static bool read_path(struct proguard *proguard, const char *path, struct error *err)
{
	struct text_file file;
	if (!text_file_load(&file, path, err))
		return false;
	return read_mapping(proguard, &file, err) || error_wrap(err, "%s", path);
}

static struct proguard *create(void)
{
	struct proguard *proguard = mem_zeroed(1, sizeof(*proguard));

	proguard->first_guess = UINT64_MAX;
	return proguard;
}

struct proguard *proguard_read(const char *const *paths, size_t count, struct error *err)
{
	struct proguard *proguard = create();
	for (size_t i = 0; i < count; i++) {
		if (!read_path(proguard, paths[i], err)) {
			proguard_destroy(proguard);
			return NULL;
		}
	}
	return proguard;
}

struct proguard *proguard_parse(const void *bytes, size_t size, struct error *err)
{
	struct proguard *proguard = create();
	struct text_file file;
	if (text_file_from_memory(&file, bytes, size, err) && read_mapping(proguard, &file, err))
		return proguard;
	proguard_destroy(proguard);
	return NULL;
}

void proguard_destroy(struct proguard *proguard)
{
	if (!proguard)
		return;
	interner_deinit(&proguard->names);
	map_deinit(&proguard->classes);
	map_deinit(&proguard->methods);
	map_deinit(&proguard->is_shared);
	map_deinit(&proguard->is_synthesized);
	free(proguard);
}

/* "void a.b.c(int)" becomes "a.b.c". */
static char *without_signature(const char *method)
{
	const char *parameters = strchr(method, '(');
	if (!parameters)
		return mem_strdup(method);

	const char *space = memchr(method, ' ', (size_t)(parameters - method));
	const char *name = space ? space + 1 : method;
	return mem_strndup(name, (size_t)(parameters - name));
}

static void note_guess(struct proguard *proguard, uint64_t key)
{
	uint64_t first = proguard->first_guess;

	while (key < first && !atomic_compare_exchange_weak(&proguard->first_guess, &first, key))
		;
}

/* The key of "package.Class.method" in the maps of methods. False for an unlisted class. */
static bool find_method(const struct proguard *proguard, const char *qualified, uint64_t *key)
{
	const struct interner *names = &proguard->names;
	const char *dot = strrchr(qualified, '.');
	if (!dot)
		return false;

	uint64_t listed_class = map_get(&proguard->classes,
					interner_find(names, qualified, (size_t)(dot - qualified)));
	*key = map_pair((uint32_t)listed_class - 1, interner_find_string(names, dot + 1));
	return listed_class;
}

bool proguard_is_synthesized(const struct proguard *proguard, const char *method)
{
	AUTO_FREE char *qualified = without_signature(method);
	uint64_t key;

	if (!find_method(proguard, qualified, &key))
		return false;
	if (!map_get(&proguard->methods, key))
		key = map_pair((uint32_t)(key >> 32), INTERNER_ABSENT);
	return map_get(&proguard->is_synthesized, key);
}

char *proguard_restore(struct proguard *proguard, const char *method)
{
	const struct interner *names = &proguard->names;
	AUTO_FREE char *qualified = without_signature(method);
	uint64_t key;
	if (!find_method(proguard, qualified, &key))
		return NULL;

	uint32_t class_name = (uint32_t)(key >> 32);
	uint64_t listed_method = map_get(&proguard->methods, key);
	if (map_get(&proguard->is_shared, key))
		note_guess(proguard, key);

	const char *name = listed_method ? interner_string(names, (uint32_t)listed_method - 1) :
					   strrchr(qualified, '.') + 1;
	/* A method that was moved here from another class is listed with that class. */
	return strchr(name, '.') ? mem_strdup(name) :
				   mem_printf("%s.%s", interner_string(names, class_name), name);
}

void proguard_warn(const struct proguard *proguard, struct warnings *warnings)
{
	uint64_t key = proguard->first_guess;

	if (key != UINT64_MAX)
		warn(warnings, WARN_AMBIGUOUS_MAPPING,
		     .name = interner_string(&proguard->names, (uint32_t)key),
		     .other_name = interner_string(&proguard->names, (uint32_t)(key >> 32)));
}
