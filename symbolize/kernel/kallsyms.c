/*
 * A stored name is followed by a NUL and its owner: the module, or "" for the kernel proper. An
 * empty name landmarks the place where the kernel's code ends and something else begins.
 */
#include "symbolize/kernel/kallsyms.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/numbers.h"
#include "base/str.h"

enum {
	CHUNK_SIZE = 64 << 10,
	MAX_LINE = 2048, /* the kernel's names end at 512 bytes */
	MAX_TEXT_SIZE = 1 << 30,
	PAGE = 4096,
};

struct text_span {
	const char *text;
	size_t length;
};

struct kallsyms_line {
	uint64_t address;
	char type;
	struct text_span name;
	struct text_span owner;
};

struct kallsyms_parser {
	struct kallsyms *table;
	struct text_span anchor;
	uint32_t functions;
	bool saw_hidden_address;
	uint64_t open_function; /* the last one, until a data symbol has ended it */
	struct text_span last_stored;
};

#define NO_FUNCTION UINT64_MAX
#define SPAN_OF(literal) ((struct text_span){ literal, sizeof(literal) - 1 })

static const char end_of_code[] = "\0";

static bool text_span_equal(struct text_span a, struct text_span b)
{
	return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

/* "ADDRESS TYPE NAME", and for a module's symbol a tab and "[MODULE]". */
static bool split_line(const char *at, const char *end, struct kallsyms_line *line)
{
	/* One more than each digit's value. */
	static const uint8_t digits[256] = {
		['0'] = 1,  2,	3,  4,	5,  6,	7, 8, 9, 10, /* decimal */
		['a'] = 11, 12, 13, 14, 15, 16,		     /* as the kernel writes them */
		['A'] = 11, 12, 13, 14, 15, 16,
	};
	const char *start = at;
	uint64_t address = 0;

	end -= end > at && end[-1] == '\r';
	for (; at < end && digits[(uint8_t)*at]; at++)
		address = address << 4 | (digits[(uint8_t)*at] - 1U);
	if (at == start || at - start > 16 || end - at < 4 || end - at > MAX_LINE || at[0] != ' ' ||
	    at[2] != ' ')
		return false;

	const char *name = at + 3;
	const char *bracket = end[-1] == ']' ? memrchr(name, '[', (size_t)(end - name)) : NULL;
	*line = (struct kallsyms_line){
		address, at[1], { name, (size_t)(end - name) }, { end, 0 }
	};
	if (bracket && bracket > name + 1 && (bracket[-1] == '\t' || bracket[-1] == ' ')) {
		line->name.length = (size_t)(bracket - 1 - name);
		line->owner = (struct text_span){ bracket + 1, (size_t)(end - bracket - 2) };
	}
	return true;
}

/* Half of a kernel's names can be "__pfx_NAME" or "__cfi_NAME", each just before its NAME. */
static const char *store_name(struct kallsyms_parser *parser, const struct kallsyms_line *line)
{
	char joined[MAX_LINE];
	char *end = mempcpy(joined, line->name.text, line->name.length);

	*end++ = '\0';
	end = mempcpy(end, line->owner.text, line->owner.length);

	size_t length = (size_t)(end - joined);
	struct text_span last = parser->last_stored;
	if (last.length >= length && memcmp(last.text + last.length - length, joined, length) == 0)
		return last.text + last.length - length;
	parser->last_stored =
		(struct text_span){ symtab_keep_name(parser->table->symbols, joined, length),
				    length };
	return parser->last_stored.text;
}

static void note_landmarks(struct kallsyms_parser *parser, const struct kallsyms_line *line)
{
	struct kallsyms_landmarks *landmarks = &parser->table->landmarks;

	landmarks->highest = MAX(landmarks->highest, line->address);
	if (line->type && strchr("TtWwDdBb", line->type))
		landmarks->last_loaded = MAX(landmarks->last_loaded, line->address);
	if (text_span_equal(line->name, parser->anchor))
		landmarks->anchor = line->address;
	if (text_span_equal(line->name, SPAN_OF("_stext")))
		landmarks->text_start = line->address;
	else if (text_span_equal(line->name, SPAN_OF("_etext")))
		landmarks->text_end = line->address;
	else if (text_span_equal(line->name, SPAN_OF("_edata")))
		landmarks->data_end = line->address;
}

/* These have the type of a function, but name the first byte that belongs to none. */
static bool is_end_marker(struct text_span name)
{
	return text_span_equal(name, SPAN_OF("_etext")) ||
	       text_span_equal(name, SPAN_OF("_einittext"));
}

static void add_line(struct kallsyms_parser *parser, const struct kallsyms_line *line)
{
	struct symbol symbol = { .start = line->address, .name = end_of_code };
	int type = line->type | ('a' - 'A'); /* upper case means global */

	if (!line->owner.length)
		note_landmarks(parser, line);
	if (is_end_marker(line->name)) {
		symbol.rank = UINT32_MAX;
	} else if (type == 't' || type == 'w') {
		/* perf prefers an alias that has a size, and gives one only to the last listed. */
		symbol.rank = ++parser->functions;
		symbol.name = store_name(parser, line);
		parser->open_function = line->address;
	} else if (!line->owner.length && line->address > parser->open_function) {
		parser->open_function = NO_FUNCTION;
	} else {
		return;
	}
	symtab_add(parser->table->symbols, symbol);
}

static void parse_line(struct kallsyms_parser *parser, const char *start, const char *end)
{
	struct kallsyms_line line;

	/* ARM's $a, $d and $x mark the kind of bytes. */
	if (!split_line(start, end, &line) || line.name.text[0] == '$')
		return;
	if (line.address)
		add_line(parser, &line);
	else
		parser->saw_hidden_address = true;
}

/* Returns the start of the last line, which has no end yet. */
static const char *parse_whole_lines(struct kallsyms_parser *parser, const char *at,
				     const char *end)
{
	for (const char *newline; (newline = memchr(at, '\n', (size_t)(end - at)));
	     at = newline + 1)
		parse_line(parser, at, newline);
	return at;
}

static struct kallsyms_parser start_parser(struct kallsyms *table, const char *anchor)
{
	*table = (struct kallsyms){ .symbols = symtab_create() };
	return (struct kallsyms_parser){ .table = table,
					 .open_function = NO_FUNCTION,
					 .last_stored = SPAN_OF(""),
					 .anchor = { anchor, anchor ? strlen(anchor) : 0 } };
}

static bool finish_parser(struct kallsyms_parser *parser, struct error *err)
{
	if (!parser->functions) {
		kallsyms_deinit(parser->table);
		if (parser->saw_hidden_address)
			return error_set(
				err, ERROR_UNSUPPORTED,
				"its addresses are all zero; read kallsyms as root, or set "
				"kernel.kptr_restrict to 0");
		return error_set(err, ERROR_CORRUPT, "it lists no functions");
	}
	symtab_add_boundary(parser->table->symbols, UINT64_MAX);
	symtab_freeze(parser->table->symbols, SYMTAB_NEAREST);
	return true;
}

static bool check_size(size_t size, struct error *err)
{
	return size <= MAX_TEXT_SIZE ||
	       error_set(err, ERROR_UNSUPPORTED, "larger than the limit of %d bytes",
			 MAX_TEXT_SIZE);
}

bool kallsyms_parse(struct kallsyms *table, const char *text, size_t size, const char *anchor,
		    struct error *err)
{
	*table = (struct kallsyms){ 0 };
	if (!check_size(size, err))
		return false;

	struct kallsyms_parser parser = start_parser(table, anchor);
	const char *end = text + strnlen(text, size);
	parse_line(&parser, parse_whole_lines(&parser, text, end), end);
	return finish_parser(&parser, err);
}

bool kallsyms_read(struct kallsyms *table, int fd, const char *anchor, struct error *err)
{
	enum { MAX_CARRIED = 2 * MAX_LINE }; /* enough of a line to see that it is too long */
	struct kallsyms_parser parser = start_parser(table, anchor);
	AUTO_FREE char *chunk = mem_alloc(MAX_CARRIED + CHUNK_SIZE);
	size_t carried = 0;

	for (size_t total = 0;;) {
		ssize_t got = file_read(fd, chunk + carried, CHUNK_SIZE, err);
		if (got == 0)
			break;
		total += (size_t)got;
		if (got < 0 || !check_size(total, err)) {
			kallsyms_deinit(table);
			return false;
		}
		const char *end = chunk + carried + got;
		const char *rest = parse_whole_lines(&parser, chunk, end);
		carried = MIN((size_t)(end - rest), (size_t)MAX_CARRIED);
		memmove(chunk, rest, carried);
	}
	parse_line(&parser, chunk, chunk + carried);
	return finish_parser(&parser, err);
}

void kallsyms_deinit(struct kallsyms *table)
{
	symtab_destroy(table->symbols);
	*table = (struct kallsyms){ 0 };
}

static const char *owner_of(const struct symbol *symbol)
{
	return symbol->name + strlen(symbol->name) + 1;
}

/* "[nf_nat]" and "/lib/modules/.../nf-nat.ko.xz" are both nf_nat. */
static bool is_module_named(const char *recorded, const char *name)
{
	const char *at = path_basename(recorded);

	at += *at == '[';
	for (; *name; name++, at++)
		if (*at != *name && (*at != '-' || *name != '_'))
			return false;
	return !*at || *at == ']' || str_starts_with(at, ".ko");
}

/* Nothing tells where an owner's last function ends. perf gives it the next page too. */
static bool is_out_of_reach(const struct kallsyms *table, const struct symbol *symbol,
			    uint64_t address)
{
	size_t count;
	const struct symbol *all = symtab_symbols(table->symbols, &count);

	if (symbol + 1 < all + count && str_equal(owner_of(symbol), owner_of(symbol + 1)))
		return false;
	return address / PAGE > (symbol->start + PAGE - 1) / PAGE;
}

const char *kallsyms_find(const struct kallsyms *table, uint64_t address, const char *module,
			  const char **owner)
{
	const struct symbol *symbol = symtab_find(table->symbols, address);

	if (!symbol || !symbol->name[0])
		return NULL;
	const char *listed = owner_of(symbol);
	if (module ? !*listed || !is_module_named(module, listed) :
		     is_out_of_reach(table, symbol, address))
		return NULL;
	*owner = *listed ? listed : NULL;
	return symbol->name;
}

static void write_line(struct buffer *text, uint64_t address, const char *name, const char *owner)
{
	if (!*name || strchr(name, '\n') || is_end_marker((struct text_span){ name, strlen(name) }))
		buffer_printf(text, "%016" PRIx64 " r end_of_code\n", address);
	else if (*owner)
		buffer_printf(text, "%016" PRIx64 " t %s\t[%s]\n", address, name, owner);
	else
		buffer_printf(text, "%016" PRIx64 " t %s\n", address, name);
}

/* Of several names for one address, the last one listed is shown. */
static void write_symbol(struct buffer *text, const struct symtab *tab, const struct symbol *symbol,
			 uint64_t shift, const char *owner)
{
	for (const char *const *name = symtab_all_names(tab, symbol); name && *name; name++)
		if (*name != symbol->name && **name && *symbol->name)
			write_line(text, symbol->start + shift, *name, owner);
	write_line(text, symbol->start + shift, symbol->name, owner);
}

void kallsyms_write(const struct kallsyms *table, enum kallsyms_part part, uint64_t shift,
		    struct buffer *text)
{
	size_t count;
	const struct symbol *symbols = symtab_symbols(table->symbols, &count);

	for (size_t i = 0; i < count; i++) {
		const char *owner = owner_of(&symbols[i]);
		if (part == (*owner ? KALLSYMS_MODULES : KALLSYMS_KERNEL))
			write_symbol(text, table->symbols, &symbols[i], shift, owner);
	}
}

void kallsyms_write_symtab(const struct symtab *tab, uint64_t shift, struct buffer *text)
{
	size_t count;
	const struct symbol *symbols = symtab_symbols(tab, &count);

	for (size_t i = 0; i < count; i++) {
		uint64_t end = symbols[i].start + symbols[i].size;
		write_symbol(text, tab, &symbols[i], shift, "");
		if (i + 1 == count || symbols[i + 1].start != end)
			write_line(text, end + shift, "", "");
	}
}

/* As an absolute symbol, so that it does not compete with the function at its address. */
void kallsyms_write_anchor(const char *name, uint64_t address, struct buffer *text)
{
	if (!strchr(name, '\n'))
		buffer_printf(text, "%016" PRIx64 " A %s\n", address, name);
}
