/*
 * Every path to a return gives the same frame, so any one will do. The danger is a call that never
 * returns: what follows it may be another function. So paths without calls come first. Those with
 * calls must keep the ABI, and all agree.
 */
#include "symbolize/unwind/lookahead.h"

#include "base/numbers.h"
#include "symbolize/unwind/effect_cache.h"
#include "symbolize/unwind/symbolic.h"

enum {
	MAX_STEPS = 1 << 14,
	STEPS_TO_CONFIRM = 512, /* after a return, for finding paths that contradict it */
	MAX_OPEN_PATHS = 256,
	STACK_ALIGNMENT = 16,
	NEAR_JUMP = 16 << 10,
};

struct code_path {
	uint64_t elf_vaddr;
	bool has_called;
	bool follows_call;		  /* with nothing but padding in between */
	struct symbolic_value sp_at_call; /* the highest */
	struct symbolic_state state;
};

typedef ARRAY(struct code_path) path_list;

struct visit {
	uint64_t search; /* that last came here */
	struct symbolic_value sp;
};

struct lookahead {
	struct effect_cache cache;
	ARRAY(struct visit) visits; /* by the cache's index */
	uint64_t search;
	path_list before_calls, after_calls; /* those still to be followed */

	size_t steps_left;
	bool has_rule;
	bool is_contradicted;
	uint64_t unsteady; /* registers from which sp came to one instruction with two offsets */
	struct unwind_rule rule;
};

struct lookahead *lookahead_create(const struct code *code)
{
	struct lookahead *self = mem_zeroed(1, sizeof(*self));

	self->cache.code = code;
	return self;
}

void lookahead_destroy(struct lookahead *self)
{
	if (!self)
		return;
	effect_cache_deinit(&self->cache);
	array_free(&self->visits);
	array_free(&self->before_calls);
	array_free(&self->after_calls);
	free(self);
}

static struct symbolic_value sp_of(const struct code_path *path)
{
	return path->state.registers[path->state.abi->sp];
}

static void put_off(struct lookahead *self, const struct code_path *path, uint64_t elf_vaddr)
{
	path_list *list = path->has_called ? &self->after_calls : &self->before_calls;

	if (list->count == MAX_OPEN_PATHS)
		return;
	array_push(list, *path);
	array_last(list)->elf_vaddr = elf_vaddr;
}

/* False if a path has been here before. */
static bool visit(struct lookahead *self, size_t index, const struct code_path *path)
{
	struct symbolic_value sp = sp_of(path);
	int64_t distance;

	array_extend(&self->visits, index + 1);

	struct visit *visit = &self->visits.items[index];
	if (visit->search != self->search) {
		*visit = (struct visit){ .search = self->search, .sp = sp };
		return true;
	}
	/* A loop that probes or fills the stack moves it by an amount that the code does not show.
	 */
	if (visit->sp.base < MAX_REGISTERS &&
	    (sp.base == NO_REGISTER || (symbolic_distance(sp, visit->sp, &distance) && distance)))
		self->unsteady |= UINT64_C(1) << visit->sp.base;
	return false;
}

/*
 * A path that has run on into another function returns with the stack as it was at the call, and so
 * out of alignment on x86-64. On arm64 it lacks a return address.
 */
static bool keeps_alignment(const struct code_path *path)
{
	int64_t return_size = path->state.abi->lr == NO_REGISTER ? path->state.abi->word_size : 0;
	int64_t distance;

	return !symbolic_distance(sp_of(path), path->sp_at_call, &distance) ||
	       (distance > 0 && (distance + return_size) % STACK_ALIGNMENT == 0);
}

static bool agree(const struct unwind_rule *a, const struct unwind_rule *b)
{
	/* One frame may be found from the stack pointer and from the frame pointer. */
	return a->cfa.base != b->cfa.base || (!memcmp(&a->cfa, &b->cfa, sizeof(a->cfa)) &&
					      (a->return_addr.kind != b->return_addr.kind ||
					       a->return_addr.offset == b->return_addr.offset));
}

static void arrive_at_return(struct lookahead *self, const struct code_path *path, unsigned link)
{
	struct unwind_rule rule;

	if (!symbolic_make_rule(&path->state, link, &rule) || !keeps_alignment(path))
		return;
	if (self->has_rule) {
		self->is_contradicted |= !agree(&self->rule, &rule);
		return;
	}
	self->rule = rule;
	self->has_rule = true;
	self->steps_left = MIN(self->steps_left, (size_t)STEPS_TO_CONFIRM);
}

/* Assembly calls its own helpers with any alignment. Those run straight to a return. */
static bool is_plain_helper(struct lookahead *self, uint64_t elf_vaddr)
{
	while (elf_vaddr && self->steps_left) {
		size_t index = effect_cache_find(&self->cache, elf_vaddr);
		const struct effect *effect = &self->cache.effects.items[index];

		self->steps_left--;
		if (effect->transfer != TRANSFER_NONE && effect->transfer != TRANSFER_BRANCH)
			return effect->is_return_instruction;
		elf_vaddr += effect->size;
	}
	return false;
}

/* False if the stack is out of alignment with the call before, as in another function. */
static bool cross_call(struct lookahead *self, struct code_path *path, uint64_t callee)
{
	bool is_sure_to_return = is_plain_helper(self, callee);
	int64_t distance;

	symbolic_cross_call(&path->state);
	if (is_sure_to_return)
		return true;

	bool is_comparable = symbolic_distance(sp_of(path), path->sp_at_call, &distance);
	path->has_called = path->follows_call = true;
	if (!is_comparable || distance > 0)
		path->sp_at_call = sp_of(path);
	return !is_comparable || distance % STACK_ALIGNMENT == 0;
}

/*
 * Compilers gather the rare parts of all functions, where one that ends in a throw is followed by
 * another's, which jumps back to its own function. A tail call has left its frame first.
 */
static bool may_leave_cold_code(const struct code_path *path, uint64_t target)
{
	int64_t distance;

	return symbolic_distance(sp_of(path), path->sp_at_call, &distance) && distance <= 0 &&
	       target - path->elf_vaddr + NEAR_JUMP > UINT64_C(2) * NEAR_JUMP;
}

static void follow(struct lookahead *self, struct code_path *path)
{
	for (bool had_called = path->has_called; self->steps_left;) {
		size_t index = effect_cache_find(&self->cache, path->elf_vaddr);
		struct effect effect = self->cache.effects.items[index];

		self->steps_left--;
		if ((path->follows_call && effect.may_begin_function) || !visit(self, index, path))
			return;
		path->follows_call &= effect.is_padding;
		path->elf_vaddr += effect.size;
		symbolic_apply(&path->state, &effect);
		switch (effect.transfer) {
		case TRANSFER_NONE:
			break;
		case TRANSFER_BRANCH:
			if (!may_leave_cold_code(path, effect.target))
				put_off(self, path, effect.target);
			break;
		case TRANSFER_JUMP:
			if (may_leave_cold_code(path, effect.target))
				return;
			path->elf_vaddr = effect.target;
			break;
		case TRANSFER_CALL:
			if (!cross_call(self, path, effect.target))
				return;
			if (path->has_called == had_called)
				break;
			put_off(self, path, path->elf_vaddr);
			return;
		default:
			if (effect.transfer == TRANSFER_RETURN ||
			    (effect.transfer == TRANSFER_COMPUTED && path->state.has_restored))
				arrive_at_return(self, path, effect.link);
			return;
		}
	}
}

static void follow_all(struct lookahead *self, path_list *list)
{
	while (list->count && self->steps_left) {
		struct code_path path = list->items[--list->count];

		follow(self, &path);
	}
}

/* The target of the call that ends at the address; 0 unless it has a fixed one. */
static uint64_t callee_before(struct lookahead *self, uint64_t return_addr)
{
	unsigned size = self->cache.code->abi->arch == ARCH_ARM64 ? 4 : 5;
	size_t index = effect_cache_find(&self->cache, return_addr - size);
	const struct effect *effect = &self->cache.effects.items[index];

	return effect->transfer == TRANSFER_CALL && effect->size == size ? effect->target : 0;
}

bool lookahead_find_rule(struct lookahead *self, uint64_t elf_vaddr, bool was_interrupted,
			 struct unwind_rule *rule)
{
	struct code_path path = { .elf_vaddr = elf_vaddr + !was_interrupted,
				  .sp_at_call.base = NO_REGISTER };

	if (!effect_cache_prepare(&self->cache))
		return false;
	self->search++;
	self->steps_left = MAX_STEPS;
	self->has_rule = self->is_contradicted = false;
	self->unsteady = self->before_calls.count = self->after_calls.count = 0;

	symbolic_init(&path.state, self->cache.code->abi);
	if (!was_interrupted)
		cross_call(self, &path, callee_before(self, path.elf_vaddr));
	put_off(self, &path, path.elf_vaddr);
	follow_all(self, &self->before_calls);
	if (!self->has_rule)
		follow_all(self, &self->after_calls);
	*rule = self->rule;
	return self->has_rule && !self->is_contradicted && !(self->unsteady >> rule->cfa.base & 1);
}
