#include "symbolize/dwarf/mentions.h"

#include <string.h>

#include "symbolize/elf/quality.h"

/* gcc keeps a shorter name in the function's own entry. */
enum { SHORTEST_SHARED_NAME = 4 };

static bool has_text(const struct dwarf_mentions *mentions, const char *text)
{
	struct section_bytes strings = mentions->sections.set.of[SECTION_STR];

	return strings.size && memmem(strings.data, strings.size, text, strlen(text));
}

void dwarf_mentions_init(struct dwarf_mentions *mentions, const struct elf_file *file)
{
	struct error ignored;

	*mentions = (struct dwarf_mentions){ 0 };
	if (dwarf_quality(file).level != DWARF_FULL ||
	    !sections_init_one(&mentions->sections, file, SECTION_STR, UINT64_MAX, &ignored))
		return;
	/* Go keeps names in the entries; dwz and split DWARF keep them in other files. */
	mentions->is_incomplete = !mentions->sections.set.of[SECTION_STR].size ||
				  elf_file_section(file, ".note.go.buildid") ||
				  elf_file_section(file, ".gnu_debugaltlink") ||
				  elf_file_section(file, ".debug_sup") ||
				  has_text(mentions, ".dwo");
}

void dwarf_mentions_deinit(struct dwarf_mentions *mentions)
{
	sections_deinit(&mentions->sections);
}

bool dwarf_may_mention(const struct dwarf_mentions *mentions, const char *word)
{
	if (mentions->is_incomplete)
		return true;
	return has_text(mentions, strlen(word) < SHORTEST_SHARED_NAME ? "" : word);
}
