#include "symbolize/code/loops.h"

#include "base/numbers.h"

/* Instructions visited in one function, after which further loops stay unmarked. */
enum { VISITS_MAX = 50 << 20 };

struct code_loop {
	size_t head;
	size_t end; /* the jump back */
};

struct loop_search {
	struct listed_instruction *instructions;
	size_t count;
	size_t *targets; /* of each jump, as an index; `count` if it has none in the function */
	size_t *reached_from; /* the last search, plus one, that reached the instruction */
	size_t visits;
};

static size_t index_of(const struct loop_search *search, uint64_t address)
{
	size_t at = 0;

	for (size_t span = search->count; span > 1; span -= span / 2)
		at += search->instructions[at + span / 2].address <= address ? span / 2 : 0;
	return search->instructions[at].address == address ? at : search->count;
}

static bool falls_through(const struct listed_instruction *instruction)
{
	return instruction->is_conditional ||
	       (instruction->flow != FLOW_JUMP && instruction->flow != FLOW_RETURN &&
		instruction->flow != FLOW_TRAP);
}

/*
 * Compilers put rare blocks after the return, and those jump back too. It is a loop only if the
 * jump can be reached from its target. A jump table may lead anywhere.
 */
static bool is_loop(struct loop_search *search, struct code_loop loop)
{
	size_t stamp = loop.end + 1;

	search->visits += loop.end - loop.head;
	search->reached_from[loop.head] = stamp;
	for (size_t i = loop.head; i < loop.end; i++) {
		const struct listed_instruction *instruction = &search->instructions[i];

		if (search->reached_from[i] != stamp)
			continue;
		if (instruction->flow == FLOW_JUMP && !instruction->has_target &&
		    !instruction->target_name)
			return true;
		if (falls_through(instruction))
			search->reached_from[i + 1] = stamp;
		if (search->targets[i] > i && search->targets[i] <= loop.end)
			search->reached_from[search->targets[i]] = stamp;
	}
	return search->reached_from[loop.end] == stamp;
}

static int compare_lengths(const void *left, const void *right)
{
	const struct code_loop *a = left;
	const struct code_loop *b = right;
	int order = COMPARE(a->end - a->head, b->end - b->head);

	return order ? order : COMPARE(a->head, b->head);
}

/* In the lane outside all shorter loops that it meets. */
static void draw(struct listed_instruction *instructions, struct code_loop loop)
{
	size_t lane = 0;

	for (size_t i = loop.head; i <= loop.end; i++) {
		instructions[i].loop_depth += instructions[i].loop_depth < UINT16_MAX;
		for (size_t taken = lane; taken < LOOP_LANES; taken++)
			if (instructions[i].loop_marks[taken])
				lane = taken + 1;
	}
	if (lane == LOOP_LANES)
		return;
	for (size_t i = loop.head; i <= loop.end; i++)
		instructions[i].loop_marks[lane] = LOOP_BODY;
	instructions[loop.head].loop_marks[lane] = LOOP_HEAD;
	instructions[loop.end].loop_marks[lane] = loop.head == loop.end ? LOOP_OF_ONE : LOOP_END;
}

void loops_mark(struct listed_instruction *instructions, size_t count)
{
	AUTO_FREE size_t *targets = mem_zeroed(count, sizeof(*targets));
	AUTO_FREE size_t *reached_from = mem_zeroed(count, sizeof(*reached_from));
	AUTO_FREE bool *is_head = mem_zeroed(count, sizeof(*is_head));
	struct loop_search search = { .instructions = instructions,
				      .count = count,
				      .targets = targets,
				      .reached_from = reached_from };
	ARRAY(struct code_loop) loops = { 0 };

	for (size_t i = 0; i < count; i++)
		targets[i] = instructions[i].flow == FLOW_JUMP && instructions[i].has_target ?
				     index_of(&search, instructions[i].target) :
				     count;
	/* Several jumps to one head make one loop, which ends at the last of them. */
	for (size_t i = count; i-- && search.visits < VISITS_MAX;) {
		struct code_loop loop = { .head = targets[i], .end = i };

		if (loop.head <= i && !is_head[loop.head] && is_loop(&search, loop)) {
			is_head[loop.head] = true;
			array_push(&loops, loop);
		}
	}
	array_sort(&loops, compare_lengths);
	array_for_each (loop, &loops)
		draw(instructions, *loop);
	array_free(&loops);
}
