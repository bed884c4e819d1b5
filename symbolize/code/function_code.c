#include "symbolize/code/function_code.h"

#include "base/hash.h"
#include "base/str.h"
#include "symbolize/diagnosis.h"
#include "symbolize/elf/vdso.h"
#include "symbolize/unwind/code.h"

static void read_from_jitdump(struct function_code *code, const struct code_site *site)
{
	struct error err;

	code->start = code->end = site->jit_start;
	if (!jit_function_read(&code->jit, code->image->plain_path, site->jit_record, &err)) {
		code->problem = (struct warning){ .kind = WARN_DAMAGED_JIT_CODE,
						  .path = code->image->plain_path,
						  .detail = arena_strdup(&code->arena, err.text) };
		return;
	}
	code->end = saturating_add(code->start, code->jit.size);
	code->has_bounds = true;
	code->bytes = cursor_over(code->jit.bytes, code->jit.size, false);
	code->arch = code->jit.arch;
	code->dump = image_jitdump(code->image);
}

static bool find_bounds(struct function_code *code, uint64_t elf_vaddr)
{
	struct image *image = code->image;
	const struct symbol *symbol = image_symbol_at(image, elf_vaddr);
	struct unwind_table *table = image_unwind_table(image);
	uint64_t start = 0, end = 0;

	if (!symbol && (!table || !unwind_table_find_function(table, elf_vaddr, &start, &end)))
		return false;
	code->start = symbol ? symbol->start : start;
	code->end = symbol ? saturating_add(symbol->start, symbol->size) : end;
	return true;
}

static void read_from_file(struct function_code *code)
{
	const struct elf_file *file = image_files(code->image)->runtime;
	struct code segments = { 0 };

	code->has_bounds = find_bounds(code, code->start);
	if (!file || !elf_file_has_code(file))
		return;
	code->file = file;
	code->arch = elf_file_arch(file);
	code_init(&segments, file);
	code->bytes = code_instructions_at(&segments, code->start);
	code_deinit(&segments);
}

static struct warning why_no_bytes(struct function_code *code)
{
	struct image *image = code->image;
	struct warning problem = { .kind = WARN_NO_CODE_IN_MEMORY };

	if (!image)
		return problem;
	problem.path = image->shown_path;
	if (image->frame_flags & FRAME_KERNEL)
		problem.kind = image->binary->kind == BINARY_KERNEL ? WARN_NO_KERNEL_CODE :
								      WARN_NO_MODULE_CODE;
	else if (image->frame_flags & FRAME_JAVA)
		problem.kind = WARN_NO_JAVA_CODE;
	else if (image->binary->kind == BINARY_FILE && image_files(image)->symbols)
		problem.kind = WARN_NO_CODE_IN_FILE;
	else if (image->binary->kind == BINARY_FILE)
		return diagnose_names(image, &code->arena);
	return problem;
}

void function_code_init(struct function_code *code, const struct code_site *site)
{
	*code = (struct function_code){ .image = site->image,
					.start = site->address,
					.end = site->address,
					.is_in_file = site->is_in_file };
	if (site->jit_record)
		read_from_jitdump(code, site);
	else if (site->is_in_file)
		read_from_file(code);

	if (code->end - code->start > FUNCTION_CODE_SIZE_MAX) {
		code->bytes.failed = true;
		code->problem = (struct warning){ .kind = WARN_FUNCTION_TOO_LONG,
						  .path = code->image->shown_path,
						  .amount = FUNCTION_CODE_SIZE_MAX };
	} else if (!cursor_left(&code->bytes) && !code->problem.kind) {
		code->problem = why_no_bytes(code);
	}
}

void function_code_deinit(struct function_code *code)
{
	jit_function_deinit(&code->jit);
	arena_deinit(&code->arena);
}

uint64_t function_code_identity(const struct function_code *code)
{
	if (code->jit.bytes)
		return hash_bytes(code->jit.bytes, code->jit.size);
	return code->file && !code->image->build_id.size ? elf_file_fingerprint(code->file) : 0;
}

void function_code_find_lines(const struct function_code *code, uint64_t address,
			      source_frames *frames)
{
	const struct jit_line *line = jit_function_line(&code->jit, address - code->start);

	frames->count = 0;
	if (line)
		array_push(frames, (struct source_frame){ .file = line->file, .line = line->line });
	else if (code->is_in_file && image_debug_info(code->image))
		debug_info_lookup(image_debug_info(code->image), address, frames);
}

struct warning function_code_why_no_lines(const struct function_code *code)
{
	const struct image *image = code->image;
	const char *damage =
		image->debug_info ? debug_info_problem(image->debug_info) : image->debug_problem;
	struct warning problem = { .kind = WARN_NO_SOURCE_LINES, .path = image->shown_path };

	if (damage) {
		problem.kind = WARN_DAMAGED_DEBUG_INFO;
		problem.detail = damage;
	} else if (code->jit.bytes || image->frame_flags & FRAME_JIT ||
		   str_equal(problem.path, VDSO_PATH)) {
		problem.kind = WARN_NO_SOURCE_LINES_AT_ALL;
	}
	return problem;
}
