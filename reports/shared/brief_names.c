#include "reports/shared/brief_names.h"

#include "symbolize/names/names.h"

void brief_names_deinit(struct brief_names *names)
{
	interner_deinit(&names->briefs);
	map_deinit(&names->brief_by_name);
	array_free(&names->name_counts);
}

void brief_names_add(struct brief_names *names, uint32_t frame_id)
{
	const struct report *report = names->report;
	const struct frame *frame = frame_table_get(report->query.frames, frame_id);

	if (report->view.format != FORMAT_TEXT || report->keeps_parameters ||
	    map_get(&names->brief_by_name, frame->name_id))
		return;

	bool is_symbol = frame->key.raw && !(frame->key.flags & (FRAME_MARK | FRAME_LABEL));
	AUTO_FREE char *brief = is_symbol ? name_qualify(frame->shown) : mem_strdup(frame->shown);
	uint32_t id = interner_add_string(&names->briefs, brief);

	*map_at(&names->brief_by_name, frame->name_id) = id + 1;
	array_extend(&names->name_counts, id + 1);
	names->name_counts.items[id]++;
}

const char *brief_names_get(const struct brief_names *names, uint32_t frame_id)
{
	const struct frame *frame = frame_table_get(names->report->query.frames, frame_id);
	uint32_t id_plus_one = (uint32_t)map_get(&names->brief_by_name, frame->name_id);

	if (!id_plus_one || names->name_counts.items[id_plus_one - 1] > 1)
		return frame->shown;
	return interner_string(&names->briefs, id_plus_one - 1);
}
