#include "symbolize/dwarf/die.h"

enum { MAX_DECLARATION_HOPS = 16 };

const char *die_string(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute value;
	const char *text = dwarf_formstring(dwarf_attr(die, attribute, &value));
	return text && *text ? text : NULL;
}

uint64_t die_number(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute value;
	Dwarf_Word number;
	return dwarf_formudata(dwarf_attr(die, attribute, &value), &number) == 0 ? number : 0;
}

/* libdw 0.188 looks for the target of DWARF 5's reference into a dwz file in the wrong file. */
static Dwarf_Die *follow_into_supplement(Dwarf_Attribute reference, Dwarf_Die *target)
{
	Dwarf_Word offset;

	reference.form = reference.form == DW_FORM_ref_sup4 ? DW_FORM_data4 : DW_FORM_data8;
	if (dwarf_formudata(&reference, &offset) != 0)
		return NULL;
	return dwarf_offdie(dwarf_getalt(dwarf_cu_getdwarf(reference.cu)), offset, target);
}

bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target)
{
	Dwarf_Attribute reference;
	if (!dwarf_attr(die, attribute, &reference))
		return false;

	Dwarf_Die found;
	bool is_supplementary =
		reference.form == DW_FORM_ref_sup4 || reference.form == DW_FORM_ref_sup8;
	if (!(is_supplementary ? follow_into_supplement(reference, &found) :
				 dwarf_formref_die(&reference, &found)))
		return false;
	*target = found;
	return true;
}

static const char *linkage_name_of(Dwarf_Die *die)
{
	const char *name = die_string(die, DW_AT_linkage_name);
	return name ? name : die_string(die, DW_AT_MIPS_linkage_name);
}

struct declaration die_declaration(Dwarf_Die die)
{
	struct declaration found = { .die = die };

	for (int hop = 0; hop < MAX_DECLARATION_HOPS; hop++) {
		if (!found.name)
			found.name = die_string(&found.die, DW_AT_name);
		if (!found.linkage_name)
			found.linkage_name = linkage_name_of(&found.die);
		if (!die_follow(&found.die, DW_AT_abstract_origin, &found.die) &&
		    !die_follow(&found.die, DW_AT_specification, &found.die) &&
		    !die_follow(&found.die, DW_AT_signature, &found.die))
			break;
	}
	return found;
}
