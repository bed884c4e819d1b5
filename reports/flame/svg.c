#include "reports/flame/svg.h"

#include <math.h>

#include "base/arena.h"
#include "base/hash.h"
#include "base/str.h"
#include "base/text/width.h"
#include "reports/flame/names.h"
#include "reports/flame/tree.h"
#include "reports/format/digits.h"
#include "reports/format/units.h"
#include "reports/format/xml.h"
#include "reports/wording.h"

enum {
	WIDTH = 1200,
	MARGIN = 12,
	GRAPH_WIDTH = WIDTH - 2 * MARGIN,
	ROW_HEIGHT = 18,
	BASELINE = 13,
	PADDING = 3,
	PROSE_COLUMNS = 170,
	TOOLTIP_COLUMNS = 200,
	LEGEND_STEP = 130,
	BOXES_MAX = 20000,
};

static const double COLUMN_WIDTH = 6.7; /* of the boxes' monospaced font */
static const double THINNEST_BOX = 0.3;

struct picture {
	const struct flame_graph *graph;
	FILE *out;
	struct flame_names names;
	struct flame_tree tree;
	string_list prose; /* the lines above the graph */
	struct arena arena;
	size_t rows;
};

struct color {
	unsigned hue;
	double saturation;
	double lightness;
};

/* Neighbours of one kind differ in shade. */
static struct color color_of_name(struct flame_name name)
{
	const struct flame_style *style = flame_style_of(name.kind);

	return (struct color){ style->hue, style->saturation,
			       66 + (double)(hash_bytes(name.text, strlen(name.text)) % 12) };
}

/* SVG 1.1, which many editors stop at, has no hsl(). */
static unsigned rgb_of(struct color color)
{
	static const unsigned phases[] = { 0, 8, 4 };
	double lightness = color.lightness / 100;
	double reach = color.saturation / 100 * MIN(lightness, 1 - lightness);
	unsigned rgb = 0;

	for (size_t i = 0; i < COUNT_OF(phases); i++) {
		double turn = fmod(phases[i] + color.hue / 30.0, 12);
		double level = lightness - reach * fmax(-1, fmin(fmin(turn - 3, 9 - turn), 1));

		rgb = rgb << 8 | (unsigned)lround(255 * level);
	}
	return rgb;
}

static void put_text(FILE *out, const char *text, size_t columns)
{
	bool fits = !text[width_head(text, columns)];
	AUTO_FREE char *head = mem_strndup(text, width_head(text, fits ? columns : columns - 1));
	AUTO_FREE char *escaped = xml_escape(head);

	fprintf(out, "%s%s", escaped, fits ? "" : "…");
}

static void put_rectangle(FILE *out, double x, size_t y, double width, struct color color)
{
	fprintf(out,
		"<rect x=\"%s\" y=\"%zu\" width=\"%s\" height=\"%d\" rx=\"2\" fill=\"#%06x\"/>",
		digits_fixed(x, 1).text, y, digits_fixed(width > 2 ? width - 0.7 : width, 1).text,
		ROW_HEIGHT - 1, rgb_of(color));
}

static void put_tooltip(const struct picture *picture, const char *name, uint64_t weight)
{
	const struct flame_graph *graph = picture->graph;
	uint64_t whole = picture->tree.boxes.items[0].weight;
	AUTO_FREE char *costs = mem_printf(
		" (%s, %s%%)", units_cost((double)weight * graph->scale, graph->unit).text,
		digits_fixed(percent_of(weight, whole), 2).text);

	fputs("<title>", picture->out);
	put_text(picture->out, name, TOOLTIP_COLUMNS);
	put_text(picture->out, costs, TOOLTIP_COLUMNS);
	fputs("</title>", picture->out);
}

static void put_box(const struct picture *picture, const struct flame_box *box, double x,
		    double width)
{
	struct flame_name name = box->depth ? picture->names.by_rank.items[box->name] :
					      (struct flame_name){ "all", NULL, FLAME_OTHER };
	size_t y = MARGIN + (picture->prose.count + picture->rows - box->depth) * ROW_HEIGHT;
	double columns = (width - 2 * PADDING) / COLUMN_WIDTH;
	FILE *out = picture->out;

	fputs("<g>", out);
	put_tooltip(picture, name.text, box->weight);
	put_rectangle(out, x, y, width, color_of_name(name));
	if (columns >= 3) {
		fprintf(out, "<text x=\"%s\" y=\"%zu\">", digits_fixed(x + PADDING, 1).text,
			y + BASELINE);
		put_text(out, name.text, (size_t)columns);
		fputs("</text>", out);
	}
	fputs("</g>\n", out);
}

static void put_boxes(const struct picture *picture)
{
	uint64_t whole = picture->tree.boxes.items[0].weight;
	AUTO_FREE double *next_x = mem_zeroed(picture->rows + 1, sizeof(*next_x)); /* by depth */

	fputs("<g font-family=\"Menlo, 'DejaVu Sans Mono', Consolas, monospace\" "
	      "font-size=\"11\">\n",
	      picture->out);
	next_x[0] = MARGIN;
	array_for_each (box, &picture->tree.boxes) {
		double x = next_x[box->depth];
		double width = percent_of(box->weight, whole) / 100 * GRAPH_WIDTH;

		next_x[box->depth] += width;
		next_x[box->depth + 1] = x;
		if (width > 0)
			put_box(picture, box, x, width);
	}
	fputs("</g>\n", picture->out);
}

static void put_legend_entry(FILE *out, unsigned place, size_t y, const char *title,
			     struct color color)
{
	unsigned x = MARGIN + place * LEGEND_STEP;

	put_rectangle(out, x, y, ROW_HEIGHT, color);
	fprintf(out, "<text x=\"%u\" y=\"%zu\">%s</text>\n", x + ROW_HEIGHT + 2 * PADDING,
		y + BASELINE, title);
}

static void put_legend(const struct picture *picture, size_t y)
{
	for (enum flame_kind kind = 0; kind < FLAME_KIND_COUNT; kind++) {
		const struct flame_style *style = flame_style_of(kind);

		put_legend_entry(picture->out, kind, y, style->title,
				 (struct color){ style->hue, style->saturation, 72 });
	}
}

/* Breaks lines at spaces where it can. */
static void add_prose(struct picture *picture, const char *text)
{
	while (*text) {
		size_t length = MIN(strcspn(text, "\n"), width_head(text, PROSE_COLUMNS));
		const char *space = memrchr(text, ' ', length);

		if (text[length] && text[length] != '\n' && space)
			length = (size_t)(space - text);
		array_push(&picture->prose, arena_text(&picture->arena, text, length));
		text += length + (text[length] == '\n' || text[length] == ' ');
	}
}

static void gather_prose(struct picture *picture)
{
	const struct flame_graph *graph = picture->graph;

	add_prose(picture, graph->heading);
	if (picture->tree.widest_pruned > 0)
		add_prose(picture,
			  arena_printf(
				  &picture->arena,
				  "Frames of up to %s are left out, and count with their callers.",
				  units_cost((double)picture->tree.widest_pruned * graph->scale,
					     graph->unit)
					  .text));
	array_for_each (warning, &graph->warnings->list) {
		AUTO_FREE char *message = warning_message(warning);
		add_prose(picture, arena_printf(&picture->arena, "Warning: %s", message));
	}
}

static void put_prose(const struct picture *picture)
{
	for (size_t i = 0; i < picture->prose.count; i++) {
		fprintf(picture->out, "<text x=\"%d\" y=\"%zu\" %s>", MARGIN,
			MARGIN + i * ROW_HEIGHT + BASELINE,
			i ? "fill=\"#59636e\"" : "font-size=\"15\" font-weight=\"bold\"");
		put_text(picture->out, picture->prose.items[i], PROSE_COLUMNS);
		fputs("</text>\n", picture->out);
	}
}

static void lay_out(struct picture *picture)
{
	const struct flame_graph *graph = picture->graph;
	struct trie_input stacks = { .rows = graph->stacks->items,
				     .row_count = graph->stacks->count,
				     .reading = { .has_group = graph->draws_groups },
				     .name_by_frame = picture->names.rank_of,
				     .name_count = picture->names.by_rank.count };

	picture->tree = flame_tree_grow(
		stacks, MAX(graph->min_percent, 100 * THINNEST_BOX / GRAPH_WIDTH), BOXES_MAX);
	array_for_each (box, &picture->tree.boxes)
		picture->rows = MAX(picture->rows, box->depth + 1);
	gather_prose(picture);
}

void flame_write_svg(const struct flame_graph *graph, FILE *out)
{
	struct picture picture = { graph, out };

	flame_names_init(&picture.names, graph->frames);
	lay_out(&picture);

	size_t legend_y = MARGIN + (picture.prose.count + 1 + picture.rows) * ROW_HEIGHT + MARGIN;
	size_t height = legend_y + ROW_HEIGHT + MARGIN;
	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
		"viewBox=\"0 0 %d %zu\" font-family=\"sans-serif\" font-size=\"12\" "
		"fill=\"#1f2328\">\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n",
		WIDTH, height, WIDTH, height);
	put_prose(&picture);
	put_boxes(&picture);
	put_legend(&picture, legend_y);
	fputs("</svg>\n", out);

	array_free(&picture.tree.boxes);
	array_free(&picture.prose);
	arena_deinit(&picture.arena);
	flame_names_deinit(&picture.names);
}
