#include "symbolize/kernel/kallsyms_load.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/shortage.h"
#include "symbolize/elf/file_image.h"

/* Real text has up to about 20 MB. */
enum { MAX_HASHED_SIZE = 64 << 20 };

static int open_text(const struct kallsyms_source *source, struct error *err)
{
	if (!source->may_be_pipe)
		return file_open_regular(source->path, err);

	int fd = open(source->path, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		int cause = errno;
		error_format_errno(err, "cannot open");
		shortage_note(cause, source->path);
	}
	return fd;
}

static bool read_table(struct kallsyms *table, const struct kallsyms_source *source,
		       struct error *err)
{
	if (source->text)
		return kallsyms_parse(table, source->text, source->size, source->anchor, err);

	AUTO_CLOSE int fd = open_text(source, err);
	return fd >= 0 && kallsyms_read(table, fd, source->anchor, err);
}

static void *load_table(const void *source, struct error *err)
{
	struct kallsyms table;

	return read_table(&table, source, err) ? mem_copy(&table, sizeof(table)) : NULL;
}

static void destroy_table(void *table)
{
	kallsyms_deinit(table);
	free(table);
}

/* Text is known by its hash. /proc/kallsyms and pipes cannot be mapped, and go by their paths. */
static char *identity_of(const struct kallsyms_source *source)
{
	struct file_image file;
	struct error ignored;

	if (source->text)
		return mem_printf("text %" PRIx64, hash_bytes(source->text, source->size));

	bool is_hashed = file_image_open(&file, source->path, &ignored) && file.size &&
			 file.size <= MAX_HASHED_SIZE;
	char *identity = is_hashed ?
				 mem_printf("file %" PRIx64, hash_bytes(file.bytes, file.size)) :
				 mem_printf("path %s", source->path);
	file_image_deinit(&file);
	return identity;
}

const struct kallsyms *kallsyms_load(struct binary_lease *lease,
				     const struct kallsyms_source *source, struct error *err)
{
	static const struct item_type type = { .load = load_table, .destroy = destroy_table };
	AUTO_FREE char *identity = identity_of(source);
	AUTO_FREE char *text = mem_printf("%s\n%s", identity, source->anchor ? source->anchor : "");

	return binary_lease_get(lease, &type, &(struct item_key){ .text = text }, source, err);
}
