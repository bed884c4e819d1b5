/* Untrusted text inside XML, SVG and HTML. */
#pragma once

#include "base/memory.h"

/*
 * Safe as an element's text and in an attribute between either kind of quote, though not inside a
 * script or style element. Tabs and line ends are kept; other control characters, bidirectional
 * overrides, U+FFFE and U+FFFF are dropped; an invalid byte becomes U+FFFD. The caller frees it.
 */
char *xml_escape(const char *text) NEVER_NULL;
