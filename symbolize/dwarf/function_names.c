/*
 * gcc gives no linkage name to what is local to a file: static functions, anonymous namespaces,
 * most lambdas. Their names are spelled here as the demangler would spell the symbol, so that one
 * pattern finds a function whether or not it was inlined. Template arguments stay as gcc wrote
 * them.
 */
#include "symbolize/dwarf/function_names.h"

#include "base/buffer.h"
#include "base/str.h"
#include "symbolize/names/names.h"

/* References can form cycles. A name that takes more than this is left unqualified. */
enum { MAX_STEPS = 1024, MAX_LENGTH = 64 << 10 };

/* A generic lambda appears only as instantiated: each `auto` is a typed template parameter. */
struct autos {
	Dwarf_Die call_operator; /* zeroed outside a lambda's parameters */
	unsigned spelled;
};

struct spelling {
	struct nesting *nesting;
	struct buffer text;
	int steps_left;
	struct autos autos;
};

static void spell_qualified(struct spelling *spelling, Dwarf_Die die);
static void spell_type_of(struct spelling *spelling, Dwarf_Die user, bool is_parameter);

static bool take_step(struct spelling *spelling)
{
	if (spelling->steps_left > 0)
		spelling->steps_left--;
	return spelling->steps_left > 0;
}

static void put(struct spelling *spelling, const char *text)
{
	if (!spelling->steps_left)
		return;
	buffer_puts(&spelling->text, text);
	if (spelling->text.size >= MAX_LENGTH)
		spelling->steps_left = 0;
}

static const char *base_type_name(const char *name)
{
	static const struct {
		const char *in_dwarf;
		const char *demangled;
	} spellings[] = {
		{ "short int", "short" },
		{ "short unsigned int", "unsigned short" },
		{ "long int", "long" },
		{ "long unsigned int", "unsigned long" },
		{ "long long int", "long long" },
		{ "long long unsigned int", "unsigned long long" },
		{ "__int128 unsigned", "unsigned __int128" },
	};

	for (size_t i = 0; name && i < COUNT_OF(spellings); i++)
		if (str_equal(name, spellings[i].in_dwarf))
			return spellings[i].demangled;
	return name ? name : "?";
}

/* What follows the type that this one is made from, or NULL if it stands by itself. */
static const char *type_suffix(int tag, bool is_parameter)
{
	switch (tag) {
	case DW_TAG_pointer_type:
		return "*";
	case DW_TAG_reference_type:
		return "&";
	case DW_TAG_rvalue_reference_type:
		return "&&";
	case DW_TAG_const_type:
		return is_parameter ? "" : " const";
	case DW_TAG_volatile_type:
		return is_parameter ? "" : " volatile";
	case DW_TAG_typedef:
	case DW_TAG_restrict_type:
		return "";
	default:
		return NULL;
	}
}

/* `list` is a function, a function type or a pack. `start` is where its first parameter goes. */
static void spell_parameter_list(struct spelling *spelling, Dwarf_Die list, size_t start)
{
	for (Dwarf_Die child = { 0 }; die_next_child(&list, &child);) {
		int tag = dwarf_tag(&child);
		if (!take_step(spelling))
			return;
		if (tag == DW_TAG_GNU_formal_parameter_pack)
			spell_parameter_list(spelling, child, start);
		if ((tag != DW_TAG_formal_parameter && tag != DW_TAG_unspecified_parameters) ||
		    dwarf_hasattr(&child, DW_AT_artificial))
			continue;

		put(spelling, spelling->text.size > start ? ", " : "");
		if (tag == DW_TAG_formal_parameter)
			spell_type_of(spelling, child, true);
		else
			put(spelling, "...");
	}
}

static void spell_parameters(struct spelling *spelling, Dwarf_Die function)
{
	put(spelling, "(");
	spell_parameter_list(spelling, function, spelling->text.size);
	put(spelling, ")");
}

static bool has_type(Dwarf_Die *user, int tag, Dwarf_Die *type)
{
	return die_follow(user, DW_AT_type, type) && dwarf_tag(type) == tag;
}

static bool is_next_auto(struct spelling *spelling, const Dwarf_Die *type)
{
	struct autos *autos = &spelling->autos;
	const char *first = NULL;
	unsigned passed = 0;

	for (Dwarf_Die child = { 0 }; autos->call_operator.addr &&
				      die_next_child(&autos->call_operator, &child) &&
				      take_step(spelling);) {
		const char *name = die_string(&child, DW_AT_name);
		if (!name || !str_starts_with(name, "auto:") || (first && str_equal(name, first)))
			return false; /* they come first, and gcc lists them twice */
		if (passed++ == autos->spelled)
			return die_follow(&child, DW_AT_type, &child) && child.addr == type->addr;
		first = first ? first : name;
	}
	return false;
}

/* A parameter's own const is no part of a signature. */
static void spell_type_of(struct spelling *spelling, Dwarf_Die user, bool is_parameter)
{
	Dwarf_Die type;
	Dwarf_Die function;
	if (!take_step(spelling) || !die_follow(&user, DW_AT_type, &type)) {
		put(spelling, "void");
		return;
	}

	int tag = dwarf_tag(&type);
	const char *suffix = type_suffix(tag, is_parameter);
	if (is_next_auto(spelling, &type)) {
		buffer_printf(&spelling->text, "auto:%u%s", ++spelling->autos.spelled,
			      tag == DW_TAG_reference_type ? "&&" : "");
	} else if (suffix && *suffix && has_type(&type, DW_TAG_subroutine_type, &function)) {
		spell_type_of(spelling, function, false);
		put(spelling, tag == DW_TAG_pointer_type ? " (*)" : " (&)");
		spell_parameters(spelling, function);
	} else if (suffix) {
		spell_type_of(spelling, type, is_parameter && !*suffix);
		put(spelling, suffix);
	} else if (is_class_tag(tag) || tag == DW_TAG_enumeration_type) {
		spell_qualified(spelling, type);
	} else {
		put(spelling, base_type_name(die_string(&type, DW_AT_name)));
	}
}

static bool is_const_method(Dwarf_Die *function)
{
	Dwarf_Die die;
	if (!die_follow(function, DW_AT_object_pointer, &die))
		return false;

	Dwarf_Die type;
	if (has_type(&die, DW_TAG_const_type, &type))
		die = type; /* `this` itself */
	return has_type(&die, DW_TAG_pointer_type, &die) && has_type(&die, DW_TAG_const_type, &die);
}

/* The demangler writes a function differently when it is the scope of something, so give it one. */
static bool spell_mangled_scope(struct spelling *spelling, const char *linkage_name)
{
	if (!str_starts_with(linkage_name, "_Z") || strnlen(linkage_name, MAX_LENGTH) == MAX_LENGTH)
		return false;

	AUTO_FREE char *local_name = mem_printf("_ZZ%sE1x", linkage_name + 2);
	AUTO_FREE char *demangled = name_demangle(local_name);
	if (!str_ends_with(demangled, "::x"))
		return false;
	demangled[strlen(demangled) - strlen("::x")] = '\0';
	put(spelling, demangled);
	return true;
}

static void spell_function_scope(struct spelling *spelling, Dwarf_Die die)
{
	struct declaration function = die_declaration(die);
	if (function.linkage_name && spell_mangled_scope(spelling, function.linkage_name))
		return;

	spell_qualified(spelling, die);
	/* main and extern "C" functions have no parameters in their symbols. */
	Dwarf_Die owner;
	if (dwarf_hasattr(&function.die, DW_AT_external) &&
	    !nesting_owner(spelling->nesting, &function.die, &owner))
		return;
	spell_parameters(spelling, function.die);
	put(spelling, is_const_method(&function.die) ? " const" : "");
}

static void spell_nameless_class(struct spelling *spelling, Dwarf_Die *die)
{
	struct nameless_class class = nesting_nameless_class(spelling->nesting, die);

	put(spelling, class.is_lambda ? "{lambda" : "{unnamed type");
	if (class.is_lambda) {
		struct autos outer = spelling->autos;
		spelling->autos = (struct autos){ .call_operator = class.call_operator };
		spell_parameters(spelling, class.call_operator);
		spelling->autos = outer;
	}
	buffer_printf(&spelling->text, "#%u}", class.ordinal ? class.ordinal : 1);
}

/* For a declaration that yielded no name: whether its name is in a missing dwz file or unit. */
static bool has_lost_its_name(Dwarf_Die *declaration)
{
	return dwarf_hasattr(declaration, DW_AT_name) ||
	       dwarf_hasattr(declaration, DW_AT_signature) ||
	       dwarf_hasattr(declaration, DW_AT_specification) ||
	       dwarf_hasattr(declaration, DW_AT_abstract_origin);
}

static void spell_qualified(struct spelling *spelling, Dwarf_Die die)
{
	if (!take_step(spelling))
		return;

	struct declaration declared = die_declaration(die);
	Dwarf_Die owner;
	if (nesting_owner(spelling->nesting, &declared.die, &owner)) {
		int tag = dwarf_tag(&owner);
		if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
			spell_function_scope(spelling, owner);
		else
			spell_qualified(spelling, owner);
		put(spelling, "::");
	}

	if (declared.name)
		put(spelling, declared.name);
	else if (has_lost_its_name(&declared.die))
		spelling->steps_left = 0;
	else if (dwarf_tag(&declared.die) == DW_TAG_namespace)
		put(spelling, "(anonymous namespace)");
	else
		spell_nameless_class(spelling, &declared.die);
}

/* The units that dwz makes may name no language. */
static bool has_qualified_names(Dwarf_Die *die)
{
	enum { LANGUAGE_CXX_17 = 0x2a, LANGUAGE_CXX_20 = 0x2b, LANGUAGE_CXX_23 = 0x3a };
	Dwarf_Die unit;

	switch (dwarf_diecu(die, &unit, NULL, NULL) ? die_number(&unit, DW_AT_language) : 0) {
	case 0:
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANGUAGE_CXX_17:
	case LANGUAGE_CXX_20:
	case LANGUAGE_CXX_23:
	case DW_LANG_ObjC_plus_plus:
	case DW_LANG_Rust:
		return true;
	default:
		return false;
	}
}

static const char *name_of(struct function_names *names, Dwarf_Die die)
{
	struct declaration function = die_declaration(die);
	if (function.linkage_name)
		return function.linkage_name;
	if (!function.name || !has_qualified_names(&function.die))
		return function.name;

	struct spelling spelling = { .nesting = &names->nesting, .steps_left = MAX_STEPS };
	spell_qualified(&spelling, die);
	const char *name = spelling.steps_left ?
				   interner_keep(&names->qualified, buffer_text(&spelling.text)) :
				   function.name;
	buffer_deinit(&spelling.text);
	return name;
}

const char *function_names_get(struct function_names *names, Dwarf_Die die)
{
	if (dwarf_tag(&die) == DW_TAG_inlined_subroutine)
		die_follow(&die, DW_AT_abstract_origin, &die);

	uint64_t *position = map_at(&names->positions, (uintptr_t)die.addr);
	if (!*position) {
		array_push(&names->known, name_of(names, die));
		*position = names->known.count;
	}
	return names->known.items[*position - 1];
}

void function_names_deinit(struct function_names *names)
{
	nesting_deinit(&names->nesting);
	interner_deinit(&names->qualified);
	array_free(&names->known);
	map_deinit(&names->positions);
}
