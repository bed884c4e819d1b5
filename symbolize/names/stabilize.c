#include "symbolize/names/names.h"

#include "base/buffer.h"
#include "symbolize/names/rust.h"
#include "symbolize/names/script.h"
#include "symbolize/names/suffix.h"

static bool is_hidden_class_id(char c)
{
	return is_hex_digit(c) || c == '$' || c == '/' || c == 'x';
}

/* A run of characters that changes from build to build, recognized by the text around it. */
static const struct varying_part {
	const char *before;
	bool (*is_inside)(char);
	const char *after;
	const char *replacement; /* for `before`, the run and `after` */
} varying_parts[] = {
	{ "#", is_digit, "}", "}" },		    /* {lambda(int)#2}, Rust's {closure#0} */
	{ "'lambda", is_digit, "'", "'lambda'" },   /* LLVM's spelling */
	{ "'unnamed", is_digit, "'", "'unnamed'" }, /* the same for a type */
	{ "$_", is_digit, "", "$_" },		    /* Clang's lambdas in local functions */
	{ "[abi:", is_identifier, "]", "" },	    /* libc++ puts its version here */
	{ "[", is_hex_digit, "]::", "::" },	    /* a Rust crate's hash */
	{ ".func", is_digit, "", ".func" },	    /* Go's closures */
	{ "$$Lambda", is_hidden_class_id, "", "$$Lambda" },
	{ "$$ExternalSyntheticLambda", is_digit, "", "$$ExternalSyntheticLambda" },
};

static bool replace_varying_part(struct slice *rest, struct buffer *into)
{
	for (size_t i = 0; i < COUNT_OF(varying_parts); i++) {
		const struct varying_part *part = &varying_parts[i];
		struct slice after = *rest;

		if (*rest->start != *part->before || !slice_take_prefix(&after, part->before) ||
		    !slice_take_leading(&after, part->is_inside) ||
		    !slice_take_prefix(&after, part->after))
			continue;
		/* "$_1st" and "$$Lambda$facade" are names that someone chose. */
		if (!*part->after && slice_length(after) && is_identifier(*after.start))
			return false;
		buffer_puts(into, part->replacement);
		*rest = after;
		return true;
	}
	return false;
}

/* javac calls the body of a lambda "lambda$method$12". */
static void take_java_lambda_number(struct slice *name)
{
	struct slice method = *name;
	if (!slice_take_trailing(&method, is_digit) || slice_last(method) != '$')
		return;

	struct slice word = method;
	slice_take_trailing(&word, is_identifier);
	word = (struct slice){ word.end, method.end };
	if (slice_take_prefix(&word, "lambda$"))
		*name = method;
}

static void append_stable_parts(struct buffer *into, struct slice rest)
{
	while (slice_length(rest))
		if (!replace_varying_part(&rest, into))
			buffer_putc(into, *rest.start++);
}

char *name_stabilize(const char *name)
{
	struct script_name script;
	if (script_name_parse(name, &script))
		return script_name_stabilize(&script);

	struct slice rest = slice_of(name);
	suffix_take_module(&rest);
	suffix_take_plt(&rest);
	const char *plt_and_module = rest.end;
	suffix_take_version(&rest);
	suffix_take_clones(&rest);
	suffix_take_unit_hash(&rest);
	suffix_take_rust_hash(&rest);

	const char *parenthesis = memchr(name, '(', slice_length(rest));
	struct slice head = { name, parenthesis ? parenthesis : rest.end };
	rest.start = head.end;
	take_java_lambda_number(&head);

	struct buffer stable = { 0 };
	append_stable_parts(&stable, head);
	append_stable_parts(&stable, rest);
	buffer_puts(&stable, plt_and_module);
	return buffer_release(&stable);
}

char *name_stabilize_frame(const struct frame *frame)
{
	if (!frame->key.raw || !rust_is_function(frame->key.raw, frame->full))
		return name_stabilize(frame->shown);

	AUTO_FREE char *name = rust_spell(frame->shown, rust_legacy_form(frame->key.raw));
	return name_stabilize(name);
}
