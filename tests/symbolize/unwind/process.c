#include "tests/symbolize/unwind/process.h"

#include <linux/perf_event.h>

#include "base/cursor.h"

enum { MAPPED_FILE_SIZE = 1 << 20 };

struct process *process_create(enum arch arch)
{
	static const uint64_t masks[] = { [ARCH_X86_64] = 0xff01ff,
					  [ARCH_I386] = 0x1ff,
					  [ARCH_ARM64] = 0x1ffffffff,
					  [ARCH_ARM] = 0xffff };
	struct process *process = mem_zeroed(1, sizeof(*process));

	process->state = (struct user_state){
		.machine = arch,
		.abi = arch == ARCH_I386 || arch == ARCH_ARM ? PERF_SAMPLE_REGS_ABI_32 :
							       PERF_SAMPLE_REGS_ABI_64,
		.register_mask = masks[arch],
		.stack_size = STACK_CAPACITY,
		.stack_capacity = STACK_CAPACITY,
	};
	process->unwinder = unwinder_create();
	return process;
}

void process_destroy_at(struct process **process)
{
	unwinder_destroy((*process)->unwinder);
	array_for_each (range, &(*process)->ranges)
		unwind_table_destroy(range->table);
	array_for_each (file, &(*process)->files)
		elf_file_close(*file);
	array_free(&(*process)->ranges);
	array_free(&(*process)->files);
	free(*process);
}

void process_map(struct process *process, enum code_kind kind, uint64_t start, uint64_t size)
{
	array_push(&process->ranges, (struct code_range){ kind, start, start + size, start });
}

void process_map_files(struct process *process, uint64_t start, struct elf_file *runtime,
		       struct elf_file *debug)
{
	process_map(process, CODE_IN_TABLE, start, MAPPED_FILE_SIZE);
	array_last(&process->ranges)->table = unwind_table_create(runtime, debug);
	array_push(&process->files, runtime);
	array_push(&process->files, debug);
}

void process_poke(struct process *process, size_t offset, uint64_t word)
{
	size_t size = process->state.abi == PERF_SAMPLE_REGS_ABI_32 ? 4 : 8;
	bool is_big_endian = process->state.swap != HOST_IS_BIG_ENDIAN;

	assert_in_range(offset, 0, STACK_CAPACITY - size);
	for (size_t i = 0; i < size; i++)
		process->stack[offset + (is_big_endian ? size - 1 - i : i)] =
			(uint8_t)(word >> 8 * i);
}

/* What a walk reads. */
struct sample {
	struct process *process;
	struct user_state state;
	uint64_t registers[PERF_REGISTER_COUNT];
	struct code_range gap;
};

static void take_sample(struct process *process, struct sample *sample)
{
	size_t count = 0;

	*sample = (struct sample){ .process = process, .state = process->state };
	for (size_t i = 0; i < PERF_REGISTER_COUNT; i++)
		if (process->state.register_mask >> i & 1)
			sample->registers[count++] =
				load_u64(&process->registers[i], process->state.swap);
	sample->state.registers = (const uint8_t *)sample->registers;
}

static const struct code_range *locate(void *context, uint64_t runtime_addr)
{
	struct sample *sample = context;

	sample->process->times_located++;
	array_for_each (range, &sample->process->ranges)
		if (runtime_addr >= range->start && runtime_addr < range->end)
			return range;
	sample->gap = (struct code_range){ CODE_UNMAPPED, runtime_addr, runtime_addr + 1 };
	return &sample->gap;
}

struct unwound_stack process_walk(struct process *process)
{
	AUTO_FREE uint8_t *copy = mem_copy(process->stack, process->state.stack_size);
	struct sample sample;

	take_sample(process, &sample);
	sample.state.stack = copy;
	return unwinder_walk(process->unwinder, &sample.state, locate, &sample);
}

bool process_caller_in_link_register(struct process *process, uint64_t *return_addr)
{
	struct sample sample;

	take_sample(process, &sample);
	return unwinder_caller_in_link_register(process->unwinder, &sample.state,
						process->registers[PERF_ARM64_PC], locate, &sample,
						return_addr);
}
