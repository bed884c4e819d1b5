#include "symbolize/names/names.h"

#include <setjmp.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty.h declares it again, differently */
#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "base/buffer.h"
#include "base/str.h"
#include "symbolize/names/libiberty_limits.h"
#include "symbolize/names/llvm_demangler.h"
#include "symbolize/names/respell.h"
#include "symbolize/names/suffix.h"

/*
 * The Rust demangler may reread the whole symbol for each piece that it prints. This bounds the
 * number of pieces times the symbol's length.
 */
enum { RUST_STEPS_MAX = 1 << 25 };

enum demangle_status { DEMANGLED, NOT_UNDERSTOOD, TOO_LARGE };

typedef int demangler(const char *mangled, int options, demangle_callbackref print, void *context);

/*
 * libiberty's callback demanglers allocate on the stack, so longjmp stops them without a leak.
 */
struct bounded_output {
	struct buffer *name;
	size_t bytes_left;
	size_t pieces_left;
	bool is_rust;
	bool is_full;
	jmp_buf stop;
};

static void append_piece(const char *piece, size_t length, void *context)
{
	struct bounded_output *output = context;

	output->is_full |= length > output->bytes_left || !output->pieces_left;
	if (!output->is_full) {
		buffer_append(output->name, piece, length);
		output->bytes_left -= length;
		output->pieces_left--;
		return;
	}
	/* The Rust demangler holds heap memory inside a Unicode identifier. Stop after it. */
	if (!output->is_rust || (length && length <= 2 && !(*piece & 0x80)))
		longjmp(output->stop, 1);
}

static enum demangle_status run_until_full(demangler *demangle, const char *mangled, int options,
					   struct bounded_output *output)
{
	if (setjmp(output->stop))
		return TOO_LARGE;
	if (!demangle(mangled, options, append_piece, output))
		return NOT_UNDERSTOOD;
	return output->is_full ? TOO_LARGE : DEMANGLED;
}

/* Appends to `name` only on success. */
static enum demangle_status run(demangler *demangle, const char *mangled, int options,
				struct buffer *name)
{
	size_t size_before = name->size;
	struct bounded_output output = { .name = name,
					 .bytes_left = NAME_DEMANGLED_MAX,
					 .pieces_left = RUST_STEPS_MAX / strlen(mangled),
					 .is_rust = demangle == rust_demangle_callback };
	enum demangle_status status = run_until_full(demangle, mangled, options, &output);

	if (status == DEMANGLED && name->size == size_before)
		return NOT_UNDERSTOOD;
	if (status != DEMANGLED)
		name->size = size_before;
	return status;
}

/* libiberty refuses symbols over 1,024 bytes, which real templates exceed. */
enum { CXX_OPTIONS = DMGL_ANSI | DMGL_NO_RECURSE_LIMIT };

static bool demangle_with_llvm(const char *mangled, struct buffer *name)
{
	size_t length = strcspn(mangled, ".");
	AUTO_FREE char *function = mem_strndup(mangled, length);
	AUTO_BUFFER struct buffer text = { 0 };

	if (!llvm_demangle(function, &text))
		return false;
	respell_as_libiberty(buffer_text(&text), name);

	/* libiberty spells a suffix such as ".cold" when it is given one on a function "f()". */
	AUTO_FREE char *clone = mem_printf("_Z1fv%s", mangled + length);
	text.size = 0;
	if (run(cplus_demangle_v3_callback, clone, CXX_OPTIONS | DMGL_PARAMS, &text) == DEMANGLED)
		buffer_puts(name, buffer_text(&text) + strlen("f()"));
	return true;
}

/* Where a function template's arguments open with a declaration ("ITk", "ITn"...), or NULL. */
static const char *find_declared_argument(const char *mangled)
{
	for (const char *at = mangled; (at = strstr(at, "IT")); at++)
		if (at[2] && strchr("knpty", at[2]))
			return at;
	return NULL;
}

/* Parameters, or template arguments, may use a mangling that is too new. What precedes is right. */
static bool demangle_name_alone(const char *mangled, struct buffer *name)
{
	bool is_nested = str_starts_with(mangled, "_ZN");

	if (!is_nested && !str_starts_with(mangled, "_ZZ"))
		return false;
	if (run(cplus_demangle_v3_callback, mangled, CXX_OPTIONS, name) == DEMANGLED)
		return true;

	const char *arguments = is_nested ? find_declared_argument(mangled) : NULL;
	if (!arguments)
		return false;
	AUTO_FREE char *start = mem_printf("%.*sE", (int)(arguments - mangled), mangled);
	return run(cplus_demangle_v3_callback, start, CXX_OPTIONS | DMGL_PARAMS, name) == DEMANGLED;
}

static bool demangle_cxx(struct slice symbol, struct buffer *name)
{
	suffix_take_unit_hash(&symbol);
	AUTO_FREE char *mangled = mem_strndup(symbol.start, slice_length(symbol));
	if (!libiberty_is_safe_on(mangled))
		return demangle_with_llvm(mangled, name);

	enum demangle_status status =
		run(cplus_demangle_v3_callback, mangled, CXX_OPTIONS | DMGL_PARAMS, name);
	if (status != NOT_UNDERSTOOD)
		return status == DEMANGLED;
	return demangle_with_llvm(mangled, name) || demangle_name_alone(mangled, name);
}

static bool is_base62(char c)
{
	return is_letter(c) || is_digit(c);
}

/*
 * In a v0 symbol, "FG" or "DG" and a number declares that many lifetimes. libiberty loops over them
 * without printing, so a huge number would hang it. The same letters also occur in identifiers and
 * hashes. With "Z" in place of "G", those still parse and a declaration does not.
 */
static bool declares_many_lifetimes(const char *mangled, struct buffer *scratch)
{
	AUTO_FREE char *altered = NULL;
	for (const char *at = strchr(mangled, 'G'); at; at = strchr(at + 1, 'G')) {
		if ((at[-1] != 'F' && at[-1] != 'D') || !is_base62(at[1]) || !is_base62(at[2]))
			continue;
		if (!altered)
			altered = mem_strdup(mangled);
		altered[at - mangled] = 'Z';
	}

	size_t size_before = scratch->size;
	bool declares = altered && run(rust_demangle_callback, altered, 0, scratch) != DEMANGLED;
	scratch->size = size_before;
	return declares;
}

/* The end of a Rust symbol, before any suffix; NULL for any other symbol. */
static const char *rust_symbol_end(struct slice symbol)
{
	if (slice_take_prefix(&symbol, "_R")) {
		slice_take_leading(&symbol, is_identifier);
		return symbol.start;
	}
	/* The legacy form is a C++ nested name, whose last part is a hash of 16 digits. */
	while ((symbol.start = memmem(symbol.start, slice_length(symbol), "17h", 3))) {
		symbol.start += 3;
		struct slice rest = symbol;
		if (slice_take_leading(&rest, is_hex_digit) == 16 &&
		    slice_take_prefix(&rest, "E") && (!slice_length(rest) || *rest.start == '.'))
			return rest.start;
	}
	return NULL;
}

static bool demangle_rust(struct slice symbol, struct buffer *name)
{
	symbol.end = rust_symbol_end(symbol);
	if (!symbol.end)
		return false;

	AUTO_FREE char *mangled = mem_strndup(symbol.start, slice_length(symbol));
	return !declares_many_lifetimes(mangled, name) &&
	       run(rust_demangle_callback, mangled, 0, name) == DEMANGLED;
}

/* Returns the part of `raw` that is left to copy. */
static const char *demangle_start(const char *raw, struct buffer *name)
{
	bool is_cxx = str_starts_with(raw, "_Z");
	if (!is_cxx && !str_starts_with(raw, "_R"))
		return raw;

	/* "@plt", a version or a module may follow. */
	struct slice symbol = { raw, raw + strcspn(raw, "@ ") };
	if (slice_length(symbol) > NAME_MANGLED_MAX)
		return raw;
	return demangle_rust(symbol, name) || (is_cxx && demangle_cxx(symbol, name)) ? symbol.end :
										       raw;
}

char *name_demangle(const char *raw)
{
	struct buffer name = { 0 };

	if (str_starts_with(raw, "__dl_")) {
		buffer_puts(&name, "[linker]");
		raw += strlen("__dl_");
	}
	buffer_puts(&name, demangle_start(raw, &name));
	return buffer_release(&name);
}
