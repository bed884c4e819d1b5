#include "reports/top/task_rows.h"

#include "profile/task_numbers.h"

enum { KEY_ID, KEY_GENERATION, KEY_RUN, KEY_NAME, KEY_LENGTH };

static struct sample_rows row_of(struct classifier *classifier, struct task_id task, uint32_t name)
{
	/* Where there are no ids, as in folded text, names stand in. */
	const uint32_t key[KEY_LENGTH] = { (uint32_t)task.id, task.id < 0 ? name : task.generation,
					   task.run, name };

	array_reserve(&classifier->path, KEY_LENGTH);
	memcpy(classifier->path.items, key, sizeof(key));
	classifier->path.count = KEY_LENGTH;
	return path_finish(classifier, false);
}

static struct sample_rows find_tid(struct classifier *classifier, const struct sample *sample)
{
	return row_of(classifier, sample_thread_id(sample), sample->thread);
}

static struct sample_rows find_pid(struct classifier *classifier, const struct sample *sample)
{
	return row_of(classifier, sample_process_id(sample), sample->process);
}

static struct sample_rows find_run(struct classifier *classifier, const struct sample *sample)
{
	return row_of(classifier, (struct task_id){ .run = sample->run }, 0);
}

struct breakdown task_breakdown(enum row_subject subject)
{
	if (subject == SUBJECT_RECORDING)
		return (struct breakdown){ .find_rows = find_run };
	return (struct breakdown){ .find_rows = subject == SUBJECT_TID ? find_tid : find_pid };
}

static struct task_id task_of(struct row_key key)
{
	return (struct task_id){ (int32_t)key.ids[KEY_ID], key.ids[KEY_GENERATION],
				 key.ids[KEY_RUN] };
}

/* Gives each row the name under which its task cost most. */
static void choose_names(struct frame_rows *rows, struct row_table *tasks,
			 const struct row_table *counted, const struct frame_table *frames)
{
	AUTO_FREE uint64_t *weights = mem_zeroed(row_table_count(tasks), sizeof(*weights));

	for (size_t i = 0; i < row_table_count(counted); i++) {
		struct row_key key = row_table_key(counted, i);
		uint32_t task = row_table_add(tasks, (struct row_key){ key.ids, KEY_NAME });
		uint64_t weight = row_table_costs(counted, i)->total.weight;
		const char *name = frame_table_name(frames, key.ids[KEY_NAME]);
		struct frame_row *row = &rows->list.items[task];

		if (!row->name || weight > weights[task] ||
		    (weight == weights[task] && strcmp(name, row->name) < 0)) {
			row->name = name;
			weights[task] = weight;
		}
	}
}

void task_rows_fill(struct frame_rows *rows, struct row_table *tasks,
		    const struct row_table *counted, const struct query *query)
{
	struct task_numbers numbers = { 0 };

	row_table_init(tasks, counted->slots, ROWS_WITH_COST);
	row_table_merge_part(tasks, counted, 0, KEY_NAME);
	array_for_each (costs, &tasks->costs)
		costs->self = costs->total;
	rows->slots = tasks->slots;
	for (size_t i = 0; i < row_table_count(tasks); i++) {
		array_push(&rows->list,
			   (struct frame_row){ .task = task_of(row_table_key(tasks, i)),
					       .costs = row_table_costs(tasks, i) });
		task_numbers_add(&numbers, array_last(&rows->list)->task);
	}
	task_numbers_sort(&numbers);
	if (rows->subject != SUBJECT_RECORDING)
		choose_names(rows, tasks, counted, query->frames);
	array_for_each (row, &rows->list) {
		if (rows->subject == SUBJECT_RECORDING)
			row->name = query->result.windows.items[row->task.run].path;
		else if (row->task.id >= 0)
			row->name = arena_printf(&rows->names, "%s (%s)", row->name,
						 task_numbers_text(&numbers, row->task).text);
	}
	task_numbers_deinit(&numbers);
}
