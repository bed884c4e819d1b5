#include "symbolize/unwind/table.h"

#include "base/lock.h"
#include "symbolize/unwind/arm_lookahead.h"
#include "symbolize/unwind/cfi.h"
#include "symbolize/unwind/known_code.h"
#include "symbolize/unwind/lookahead.h"
#include "symbolize/unwind/plt.h"
#include "symbolize/unwind/rule_store.h"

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
	struct rule_store store;
	struct lookahead *lookahead; /* NULL until it is needed */
	struct rule_store followed;  /* what that has found */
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

struct unwind_table *unwind_table_create_generated(const struct generated_cfi *cfi)
{
	struct unwind_table *table = unwind_table_create(NULL, NULL);

	table->abi = abi_of_process(cfi->machine, cfi->is_32_bit);
	table->eh_frame.cfi = table->abi ? cfi_from_generated(table->abi, cfi) : NULL;
	table->eh_frame.is_loaded = true;
	return table;
}

void unwind_table_destroy(struct unwind_table *table)
{
	if (!table)
		return;
	rule_store_deinit(&table->store);
	rule_store_deinit(&table->followed);
	lookahead_destroy(table->lookahead);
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

	if (!lazy->is_loaded && table->runtime) {
		lazy->cfi = cfi_from_eh_frame(table->runtime, &table->code);
		elf_file_release_pages(table->runtime); /* few of them will be needed again */
	}
	lazy->is_loaded = true;
	return lazy->cfi;
}

static struct cfi *debug_frame_of(struct unwind_table *table)
{
	struct lazy_cfi *lazy = &table->debug_frame;

	if (lazy->is_loaded)
		return lazy->cfi;
	lazy->is_loaded = true;
	if (table->debug)
		lazy->cfi = cfi_from_debug_frame(table->debug);
	if (table->runtime && !lazy->cfi)
		lazy->cfi = cfi_from_debug_frame(table->runtime);
	if (table->runtime && !lazy->cfi)
		lazy->cfi = cfi_from_mini_debug_info(table->runtime);
	return lazy->cfi;
}

static bool is_described(struct unwind_table *table, uint64_t elf_vaddr)
{
	struct unwind_rule rule;

	return cfi_find_rule(eh_frame_of(table), elf_vaddr, &rule) ||
	       cfi_find_rule(debug_frame_of(table), elf_vaddr, &rule);
}

static bool find_arm_rule(const struct code *code, uint64_t elf_vaddr, bool was_interrupted,
			  struct unwind_rule *rule)
{
	struct exidx_entry entry;

	exidx_find(code, elf_vaddr, &entry);
	if (was_interrupted && entry.rule.kind != RULE_SIGNAL)
		return arm_lookahead_find_rule(code, &entry, elf_vaddr, rule);
	*rule = entry.rule;
	return rule->kind != RULE_UNKNOWN;
}

/*
 * A fiber's first function returns to a trampoline that never called it: to the first byte of one
 * with CFI, or to known instructions.
 */
static bool find_fiber_root_rule(struct unwind_table *table, uint64_t return_addr,
				 struct unwind_rule *rule)
{
	const struct code *code = &table->code;

	if (!table->runtime || code_follows_call(code, return_addr))
		return false;
	if (cfi_find_rule(eh_frame_of(table), return_addr, rule)) {
		if (rule->kind == RULE_SIGNAL)
			return true;
	} else if (!known_code_is_fiber_exit(code, return_addr) &&
		   !known_code_never_returns(code, return_addr)) {
		return false;
	}
	*rule = (struct unwind_rule){ .kind = RULE_FIBER_ROOT };
	return true;
}

/* glibc ends clone's CFI before the system call, since it is wrong for the child. */
static bool find_parent_rule(struct unwind_table *table, uint64_t elf_vaddr,
			     struct unwind_rule *rule)
{
	uint64_t system_call;

	if (!known_code_find_system_call(&table->code, elf_vaddr, &system_call) ||
	    !cfi_find_rule(eh_frame_of(table), system_call - 1, rule))
		return false;
	rule->is_inferred = true;
	return true;
}

/* For an address that .eh_frame says nothing about. The sources come in order of trust. */
static bool find_other_rule(struct unwind_table *table, uint64_t elf_vaddr, bool was_interrupted,
			    struct unwind_rule *rule)
{
	const struct code *code = &table->code;

	if (known_code_find_rule(code, elf_vaddr, was_interrupted, rule) ||
	    (was_interrupted && plt_find_rule(table->runtime, code, elf_vaddr, rule)) ||
	    cfi_find_rule(debug_frame_of(table), elf_vaddr, rule))
		return true;
	if (code->abi == abi_of(ARCH_ARM) && find_arm_rule(code, elf_vaddr, was_interrupted, rule))
		return true;
	if (was_interrupted ? find_parent_rule(table, elf_vaddr, rule) :
			      find_fiber_root_rule(table, elf_vaddr + 1, rule))
		return true;
	if (known_code_is_entry(code, elf_vaddr) && !is_described(table, code->entry)) {
		*rule = (struct unwind_rule){ .kind = RULE_OUTERMOST };
		return true;
	}
	return was_interrupted && known_code_find_frameless_rule(code, elf_vaddr, rule);
}

static const struct unwind_rule *compile(struct unwind_table *table, uint64_t elf_vaddr,
					 bool was_interrupted)
{
	struct unwind_rule rule;
	uint64_t size = cfi_find_rule(eh_frame_of(table), elf_vaddr, &rule);

	if (size && rule.kind != RULE_SIGNAL)
		return rule_store_add(&table->store, elf_vaddr, size, FOR_CALLS | FOR_INTERRUPTED,
				      &rule);

	/* The CFI of older arm64 kernels' trampoline skips the interrupted frame. */
	if (size)
		known_code_find_rule(&table->code, elf_vaddr, was_interrupted, &rule);
	else if (!find_other_rule(table, elf_vaddr, was_interrupted, &rule))
		rule = (struct unwind_rule){ .kind = RULE_UNKNOWN };
	return rule_store_add(&table->store, elf_vaddr, 1,
			      was_interrupted ? FOR_INTERRUPTED : FOR_CALLS, &rule);
}

const struct unwind_rule *unwind_table_rule(struct unwind_table *table, uint64_t elf_vaddr,
					    bool was_interrupted)
{
	LOCK_UNTIL_RETURN(&table->lock);
	const struct unwind_rule *rule = rule_store_find(
		&table->store, elf_vaddr, was_interrupted ? FOR_INTERRUPTED : FOR_CALLS);
	return rule ? rule : compile(table, elf_vaddr, was_interrupted);
}

/* Go keeps a frame pointer in every function that calls, and it also leads across Go's stacks. */
static bool follow_code(struct unwind_table *table, uint64_t elf_vaddr, bool was_interrupted,
			struct unwind_rule *rule)
{
	if (!table->runtime ||
	    (!was_interrupted && elf_file_section(table->runtime, ".go.buildinfo")))
		return false;
	if (!table->lookahead)
		table->lookahead = lookahead_create(&table->code);
	return lookahead_find_rule(table->lookahead, elf_vaddr, was_interrupted, rule);
}

const struct unwind_rule *unwind_table_followed_rule(struct unwind_table *table, uint64_t elf_vaddr,
						     bool was_interrupted)
{
	LOCK_UNTIL_RETURN(&table->lock);
	unsigned frames = was_interrupted ? FOR_INTERRUPTED : FOR_CALLS;
	const struct unwind_rule *known = rule_store_find(&table->followed, elf_vaddr, frames);
	struct unwind_rule rule;

	if (known)
		return known;
	if (!follow_code(table, elf_vaddr, was_interrupted, &rule))
		rule = (struct unwind_rule){ .kind = RULE_UNKNOWN };
	return rule_store_add(&table->followed, elf_vaddr, 1, frames, &rule);
}

bool unwind_table_is_return_addr(const struct unwind_table *table, uint64_t elf_vaddr)
{
	struct unwind_rule rule;

	return !table->runtime || code_follows_call(&table->code, elf_vaddr) ||
	       known_code_find_rule(&table->code, elf_vaddr - 1, false, &rule);
}

bool unwind_table_covers(struct unwind_table *table, uint64_t elf_vaddr)
{
	return unwind_table_rule(table, elf_vaddr, false)->kind != RULE_UNKNOWN;
}

bool unwind_table_find_function(struct unwind_table *table, uint64_t elf_vaddr, uint64_t *start,
				uint64_t *end)
{
	LOCK_UNTIL_RETURN(&table->lock);
	struct exidx_entry entry = { .rule.kind = RULE_UNKNOWN };

	if (cfi_find_function(eh_frame_of(table), elf_vaddr, start, end) ||
	    cfi_find_function(debug_frame_of(table), elf_vaddr, start, end))
		return true;
	*start = *end = 0;
	/* The linker covers code that has no entry of its own with one that cannot unwind. */
	if (table->code.abi == abi_of(ARCH_ARM))
		exidx_find(&table->code, elf_vaddr, &entry);
	if (entry.rule.kind == RULE_UNKNOWN || entry.end == UINT32_MAX)
		return false;
	*start = entry.start;
	*end = entry.end;
	return true;
}

static bool is_start_routine(struct unwind_table *table, uint64_t elf_vaddr)
{
	uint64_t start, end;

	return cfi_find_function(eh_frame_of(table), elf_vaddr, &start, &end) &&
	       (known_code_has_exit_loop(&table->code, start, end) ||
		known_code_is_called_by_entry(&table->code, start));
}

/* For a call whose own rule does not end the stack. */
static enum root_call find_start_routine(struct unwind_table *table, uint64_t elf_vaddr,
					 bool has_rule)
{
	LOCK_UNTIL_RETURN(&table->lock);
	uint64_t callee;

	if (!has_rule && known_code_never_returns(&table->code, elf_vaddr + 1))
		return ROOT_CALL_TO_PROGRAM;
	if (table->abi->arch != ARCH_X86_64)
		return ROOT_CALL_UNKNOWN;
	if (code_find_direct_call(&table->code, elf_vaddr + 1, &callee) &&
	    is_start_routine(table, callee))
		return ROOT_CALL_TO_RUNTIME;
	return is_start_routine(table, elf_vaddr) ? ROOT_CALL_TO_PROGRAM : ROOT_CALL_NONE;
}

enum root_call unwind_table_root_call(struct unwind_table *table, uint64_t elf_vaddr,
				      bool may_be_stray)
{
	const struct code *code = &table->code;
	uint64_t return_addr = elf_vaddr + 1;

	if (!code->abi)
		return ROOT_CALL_UNKNOWN;
	if (known_code_is_fiber_exit(code, return_addr) || known_code_is_goexit(code, return_addr))
		return ROOT_CALL_TO_PROGRAM;
	if (may_be_stray && !code_follows_call(code, return_addr))
		return ROOT_CALL_NONE;
	if (known_code_is_thread_exit(code, return_addr))
		return ROOT_CALL_TO_RUNTIME;

	enum rule_kind kind = unwind_table_rule(table, elf_vaddr, false)->kind;
	return kind == RULE_OUTERMOST ? ROOT_CALL_TO_PROGRAM :
					find_start_routine(table, elf_vaddr, kind != RULE_UNKNOWN);
}
