#include "reports/format/xml.h"

#include "base/text/utf8.h"

/* White space is among them because a parser turns it into plain spaces in an attribute. */
static const char *const references[] = {
	['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;", ['"'] = "&quot;",
	['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;",   ['>'] = "&gt;",
};

char *xml_escape(const char *text)
{
	struct buffer escaped = { 0 };

	while (*text) {
		struct utf8_char next = utf8_decode(text);
		bool is_noncharacter = next.code == 0xfffe || next.code == 0xffff;

		if (next.code < COUNT_OF(references) && references[next.code])
			buffer_puts(&escaped, references[next.code]);
		else if (!next.is_valid || (utf8_is_printable(next) && !is_noncharacter))
			utf8_append_code(&escaped, next.code);
		text += next.size;
	}
	return buffer_release(&escaped);
}
