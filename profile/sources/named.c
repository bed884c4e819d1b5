#include "profile/sources/named.h"

#include "base/str.h"
#include "symbolize/names/names.h"

bool named_index(struct profile *profile, uint64_t keep_last, unsigned workers, struct error *err)
{
	(void)profile;
	(void)keep_last;
	(void)workers;
	(void)err;
	return true;
}

static bool may_be_java(const struct frame_key *key)
{
	static const char *const endings[] = { ".apk", ".dex", ".jar", ".oat", ".odex", ".vdex" };

	for (size_t i = 0; key->binary && i < COUNT_OF(endings); i++)
		if (str_ends_with(key->binary, endings[i]))
			return true;
	return key->flags & FRAME_JAVA;
}

uint32_t named_add_frame(const struct context *context, struct frame_key key)
{
	struct proguard *proguard = context->symbols->proguard;

	if (!proguard || !key.raw || !may_be_java(&key))
		return frame_table_add(context->frames, key);

	AUTO_FREE char *method = name_qualify(key.raw);
	AUTO_FREE char *original = proguard_restore(proguard, method);
	key.raw = original ? original : key.raw;
	return frame_table_add(context->frames, key);
}

void named_warn_of_detail(const struct profile *profile, struct named_detail detail,
			  enum warning_kind origin, struct warnings *warnings)
{
	const struct naming *naming = frame_table_naming(profile->frames);
	struct warning cause = { .kind = origin };

	if (naming->keeps_inlined && !detail.has_inlined)
		warn(warnings, WARN_NO_INLINE_FRAMES, .causes = &cause, .cause_count = 1);
	if (naming->keeps_lines && !detail.has_lines)
		warn(warnings, WARN_NO_LINES, .causes = &cause, .cause_count = 1);
}

bool named_warning_applies(const struct profile *profile, const char *key)
{
	const struct naming *naming = frame_table_naming(profile->frames);

	if (str_equal(key, warning_kind_key(WARN_NO_INLINE_FRAMES)))
		return naming->keeps_inlined;
	if (str_equal(key, warning_kind_key(WARN_NO_LINES)))
		return naming->keeps_lines;
	return !str_equal(key, warning_kind_key(WARN_NO_DEBUG_INFO)) || naming->keeps_inlined ||
	       naming->keeps_lines;
}
