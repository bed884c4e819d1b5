#include "symbolize/unwind/table.h"

#include <pthread.h>

#include "base/interner.h"
#include "base/map.h"
#include "symbolize/unwind/cfi.h"
#include "symbolize/unwind/landmarks.h"
#include "symbolize/unwind/plt.h"

struct lazy_cfi {
	struct cfi *cfi;
	bool is_loaded;
};

struct unwind_table {
	const struct elf_file *runtime;
	const struct elf_file *debug;
	const struct abi *abi;
	struct code code;

	pthread_mutex_t lock; /* guards all below */
	struct lazy_cfi eh_frame;
	struct lazy_cfi debug_frame;
	struct interner rules;
	struct map known;
};

struct unwind_table *unwind_table_create(const struct elf_file *runtime,
					 const struct elf_file *debug)
{
	struct unwind_table *table = mem_zeroed(1, sizeof(*table));

	if (!runtime || !elf_file_has_code(runtime)) {
		debug = debug ? debug : runtime;
		runtime = debug && elf_file_has_code(debug) ? debug : NULL;
	}
	if (runtime || debug)
		table->abi = abi_of(elf_file_arch(runtime ? runtime : debug));
	if (runtime)
		code_init(&table->code, runtime);
	table->runtime = runtime;
	if (debug && debug != runtime && abi_of(elf_file_arch(debug)) == table->abi)
		table->debug = debug;
	pthread_mutex_init(&table->lock, NULL);
	return table;
}

void unwind_table_destroy(struct unwind_table *table)
{
	if (!table)
		return;
	map_deinit(&table->known);
	interner_deinit(&table->rules);
	cfi_destroy(table->debug_frame.cfi);
	cfi_destroy(table->eh_frame.cfi);
	pthread_mutex_destroy(&table->lock);
	code_deinit(&table->code);
	free(table);
}

const struct abi *unwind_table_abi(const struct unwind_table *table)
{
	return table->abi;
}

bool unwind_table_has_code(const struct unwind_table *table)
{
	return table->runtime;
}

static struct cfi *eh_frame_of(struct unwind_table *table)
{
	struct lazy_cfi *lazy = &table->eh_frame;

	if (!lazy->is_loaded && table->runtime)
		lazy->cfi = cfi_from_eh_frame(table->runtime, &table->code);
	lazy->is_loaded = true;
	return lazy->cfi;
}

static struct cfi *debug_frame_of(struct unwind_table *table)
{
	struct lazy_cfi *lazy = &table->debug_frame;

	if (!lazy->is_loaded && table->runtime)
		lazy->cfi = cfi_from_debug_frame(table->runtime);
	if (!lazy->is_loaded && table->debug && !lazy->cfi)
		lazy->cfi = cfi_from_debug_frame(table->debug);
	lazy->is_loaded = true;
	return lazy->cfi;
}

static bool is_described(struct unwind_table *table, uint64_t elf_vaddr)
{
	struct rule rule;

	return cfi_find_rule(eh_frame_of(table), elf_vaddr, &rule) ||
	       cfi_find_rule(debug_frame_of(table), elf_vaddr, &rule);
}

/* The sources of rules, in order of trust. The first, which nearly always has one, reads no code.
 */
static bool compile(struct unwind_table *table, uint64_t elf_vaddr, bool was_interrupted,
		    struct rule *rule)
{
	const struct code *code = &table->code;
	uint64_t pc = was_interrupted ? elf_vaddr : elf_vaddr + 1;
	bool found = cfi_find_rule(eh_frame_of(table), elf_vaddr, rule);

	/* Older arm64 kernels describe their trampoline with CFI that skips the interrupted frame.
	 */
	if (found && rule->kind != RULE_SIGNAL)
		return true;
	if (landmark_find_rule(code, pc, was_interrupted, rule) || found)
		return true;
	if (was_interrupted && plt_find_rule(table->runtime, code, elf_vaddr, rule))
		return true;
	if (cfi_find_rule(debug_frame_of(table), elf_vaddr, rule))
		return true;
	*rule = (struct rule){ .kind = RULE_OUTERMOST };
	return landmark_is_entry(code, elf_vaddr) && !is_described(table, code->entry);
}

const struct rule *unwind_table_rule(struct unwind_table *table, uint64_t elf_vaddr,
				     bool was_interrupted)
{
	struct rule rule;

	pthread_mutex_lock(&table->lock);
	uint64_t *id = map_at(&table->known, elf_vaddr << 1 | was_interrupted);
	if (!*id) {
		if (!compile(table, elf_vaddr, was_interrupted, &rule))
			rule = (struct rule){ .kind = RULE_UNKNOWN };
		*id = interner_add(&table->rules, &rule, rule_size(&rule)) + 1;
	}
	const struct rule *kept = table->rules.entries.items[*id - 1].bytes;
	pthread_mutex_unlock(&table->lock);
	return kept;
}

bool unwind_table_is_return_addr(const struct unwind_table *table, uint64_t elf_vaddr)
{
	struct rule rule;

	return !table->runtime || code_follows_call(&table->code, elf_vaddr) ||
	       landmark_find_rule(&table->code, elf_vaddr, false, &rule);
}
