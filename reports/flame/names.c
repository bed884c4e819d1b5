#include "reports/flame/names.h"

#include "base/str.h"

enum { NAME_BYTES_MAX = 1024 };

const struct flame_style *flame_style_of(enum flame_kind kind)
{
	static const struct flame_style styles[FLAME_KIND_COUNT] = {
		[FLAME_OWN] = { "Own code", 32, 92 },
		[FLAME_SYSTEM] = { "System library", 208, 68 },
		[FLAME_KERNEL] = { "Kernel", 282, 52 },
		[FLAME_JIT] = { "JIT", 125, 46 },
		[FLAME_INLINED] = { "Inlined", 54, 78 },
		[FLAME_OTHER] = { "Other", 220, 8 },
	};

	return &styles[kind];
}

static bool belongs_to_system(const char *path)
{
	static const char *const prefixes[] = {
		"/lib/",
		"/lib32/",
		"/lib64/",
		"/usr/lib/",
		"/usr/lib32/",
		"/usr/lib64/",
		"/system/",
		"/system_ext/",
		"/vendor/",
		"/product/",
		"/odm/",
		"/apex/",
		"/data/misc/apexdata/",
		"[vdso",
		"[vsyscall",
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (str_starts_with(path, prefixes[i]))
			return true;
	return false;
}

static enum flame_kind kind_of(const struct frame_key *key)
{
	if (key->flags & (FRAME_MARK | FRAME_LABEL))
		return FLAME_OTHER;
	if (key->flags & FRAME_INLINED)
		return FLAME_INLINED;
	if (key->flags & FRAME_KERNEL)
		return FLAME_KERNEL;
	if (key->flags & FRAME_JIT)
		return FLAME_JIT;
	if (!key->binary)
		return key->raw ? FLAME_OWN : FLAME_OTHER;
	return belongs_to_system(key->binary) ? FLAME_SYSTEM : FLAME_OWN;
}

static struct flame_name name_of(const struct frame *frame)
{
	const char *binary = frame->key.binary;

	return (struct flame_name){ frame->shown, binary ? path_basename(binary) : NULL,
				    kind_of(&frame->key) };
}

static int compare_names(const void *left, const void *right, void *all)
{
	const struct flame_name *a = (struct flame_name *)all + *(const uint32_t *)left;
	const struct flame_name *b = (struct flame_name *)all + *(const uint32_t *)right;
	int order = strcmp(a->text, b->text);

	if (!order)
		order = strcmp(a->binary ? a->binary : "", b->binary ? b->binary : "");
	return order ? order : COMPARE(a->kind, b->kind);
}

static const char *cut_short(struct arena *arena, const char *text)
{
	int length = NAME_BYTES_MAX;

	if (!text || strnlen(text, NAME_BYTES_MAX + 1) <= NAME_BYTES_MAX)
		return text ? text : "";
	while (length && (text[length] & 0xc0) == 0x80)
		length--;
	return arena_printf(arena, "%.*s…", length, text);
}

void flame_names_init(struct flame_names *names, const struct flame_graph *graph)
{
	size_t count = frame_table_count(graph->frames);
	AUTO_FREE struct flame_name *all = mem_zeroed(count, sizeof(*all));
	AUTO_FREE uint32_t *order = mem_zeroed(count, sizeof(*order));

	*names = (struct flame_names){ .rank_of = mem_zeroed(count, sizeof(uint32_t)),
				       .place_plus_one = mem_zeroed(count, sizeof(uint32_t)) };
	for (uint32_t i = 0; i < count; i++) {
		all[i] = name_of(frame_table_get(graph->frames, i));
		order[i] = i;
	}
	qsort_r(order, count, sizeof(*order), compare_names, all);
	for (size_t i = 0; i < count; i++) {
		struct flame_name name = all[order[i]];

		name.text = cut_short(&names->arena, name.text);
		name.binary = cut_short(&names->arena, name.binary);
		if (!i || compare_names(&order[i - 1], &order[i], all) != 0)
			array_push(&names->by_rank, name);
		names->rank_of[order[i]] = (uint32_t)names->by_rank.count - 1;
	}
}

void flame_names_deinit(struct flame_names *names)
{
	free(names->rank_of);
	free(names->place_plus_one);
	array_free(&names->by_rank);
	array_free(&names->listed);
	arena_deinit(&names->arena);
}

static size_t escaped_size_at_most(const char *text)
{
	size_t size = 0;

	for (; *text; text++) {
		bool is_plain = *text >= ' ' && *text <= '~' && !strchr("\"\\/!", *text);
		size += is_plain ? 1 : strlen("\\u0000");
	}
	return size;
}

size_t flame_names_list(struct flame_names *names, uint32_t rank)
{
	const struct flame_name *name = &names->by_rank.items[rank];

	if (names->place_plus_one[rank])
		return 0;
	array_push(&names->listed, rank);
	names->place_plus_one[rank] = (uint32_t)names->listed.count;
	return escaped_size_at_most(name->text) + escaped_size_at_most(name->binary) +
	       strlen("[\"\",\"\",0],");
}
