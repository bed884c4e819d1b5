#include "symbolize/names/script.h"

#include "base/memory.h"

static bool is_tier_mark(char c)
{
	return c && strchr("~^+*'", c);
}

/* Takes ":12" off the end. */
static bool take_position(struct slice *text)
{
	struct slice rest = *text;

	if (!slice_take_trailing(&rest, is_digit) || !slice_take_suffix(&rest, ":"))
		return false;
	*text = rest;
	return true;
}

/* At the first `separator`, of which the last `kept` bytes belong to the file. */
static bool split_at(struct slice text, const char *separator, size_t kept,
		     struct script_name *parsed)
{
	const char *at = memmem(text.start, slice_length(text), separator, strlen(separator));

	if (!at)
		return false;
	parsed->function = (struct slice){ text.start, at };
	parsed->file = (struct slice){ at + strlen(separator) - kept, text.end };
	return true;
}

/* The label, too, changes with the tier and with the version of V8. */
static bool parse_v8(struct slice text, struct script_name *parsed)
{
	static const char *const labels[] = { "JS:",	 "LazyCompile:", "InterpretedFunction:",
					      "Script:", "Function:",	 "Eval:" };
	size_t label = 0;

	while (label < COUNT_OF(labels) && !slice_take_prefix(&text, labels[label]))
		label++;
	if (label == COUNT_OF(labels) || *text.start == ':')
		return false;
	slice_take_leading(&text, is_tier_mark);
	while (take_position(&text))
		continue;
	parsed->kind = SCRIPT_V8;
	/* Both a function, as in "get size", and a path may have spaces. */
	return split_at(text, " file:///", 1, parsed) || split_at(text, " /", 1, parsed) ||
	       split_at(text, " node:", strlen("node:"), parsed) || split_at(text, " ", 0, parsed);
}

static bool parse_py_spy(struct slice text, struct script_name *parsed)
{
	parsed->kind = SCRIPT_PY_SPY;
	return slice_take_suffix(&text, ")") &&
	       (take_position(&text) || slice_ends_with(text, ".py")) &&
	       split_at(text, " (", 0, parsed);
}

static bool parse_trampoline(struct slice text, struct script_name *parsed)
{
	parsed->kind = SCRIPT_TRAMPOLINE;
	return slice_take_prefix(&text, "py::") && split_at(text, ":/", 1, parsed);
}

bool script_name_parse(const char *name, struct script_name *parsed)
{
	struct slice text = slice_of(name);

	return parse_v8(text, parsed) || parse_py_spy(text, parsed) ||
	       parse_trampoline(text, parsed);
}

/* Many packages have an index.js or an __init__.py, so their files keep the path within them. */
static struct slice without_checkout(struct slice file)
{
	static const char *const roots[] = { "/node_modules/", "/site-packages/",
					     "/dist-packages/" };

	if (!slice_length(file) || *file.start != '/')
		return file;
	for (size_t i = 0; i < COUNT_OF(roots); i++) {
		const char *at = memmem(file.start, slice_length(file), roots[i], strlen(roots[i]));

		if (at)
			return (struct slice){ at + strlen(roots[i]), file.end };
	}
	file.start = (const char *)memrchr(file.start, '/', slice_length(file)) + 1;
	return file;
}

char *script_name_stabilize(const struct script_name *name)
{
	static const struct {
		const char *before, *between, *after;
	} forms[] = {
		[SCRIPT_V8] = { "JS:", " ", "" },
		[SCRIPT_PY_SPY] = { "", " (", ")" },
		[SCRIPT_TRAMPOLINE] = { "py::", ":", "" },
	};
	struct slice file = without_checkout(name->file);

	return mem_printf("%s%.*s%s%.*s%s", forms[name->kind].before,
			  (int)slice_length(name->function), name->function.start,
			  forms[name->kind].between, (int)slice_length(file), file.start,
			  forms[name->kind].after);
}
