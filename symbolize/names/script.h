/* Names in which a runtime or a sampler says where a function stands, and how it was compiled. */
#pragma once

#include "symbolize/names/slice.h"

struct script_name {
	enum script_kind {
		SCRIPT_V8,	   /* JS:*parse /app/main.js:12:18 */
		SCRIPT_PY_SPY,	   /* parse (app/main.py:12) */
		SCRIPT_TRAMPOLINE, /* py::parse:/app/main.py */
	} kind;
	struct slice function; /* empty for an anonymous one */
	struct slice file;
};

/* False for a name of any other form. */
bool script_name_parse(const char *name, struct script_name *parsed);
/* Without tier, line, column and the folder of the checkout. The caller frees it. */
char *script_name_stabilize(const struct script_name *name);
