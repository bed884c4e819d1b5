#include "symbolize/kernel/running.h"

#include <elf.h>
#include <sys/utsname.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/numbers.h"
#include "base/str.h"

enum { MAX_NOTES_SIZE = 64 << 10, NOTE_ALIGNMENT = 4 };

static const uint8_t *take_padded(struct cursor *notes, uint64_t size)
{
	return cursor_bytes(notes, roundup(size, NOTE_ALIGNMENT));
}

struct build_id running_kernel_build_id(void)
{
	AUTO_BUFFER struct buffer bytes = { 0 };
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular("/sys/kernel/notes", &ignored);

	if (fd < 0 || !file_read_rest(fd, MAX_NOTES_SIZE, &bytes, &ignored))
		return (struct build_id){ 0 };
	for (struct cursor notes = cursor_over(bytes.data, bytes.size, false);
	     cursor_left(&notes);) {
		uint32_t name_size = cursor_u32(&notes);
		uint32_t size = cursor_u32(&notes);
		uint32_t type = cursor_u32(&notes);
		const uint8_t *name = take_padded(&notes, name_size);
		const uint8_t *content = take_padded(&notes, size);
		if (name && content && type == NT_GNU_BUILD_ID &&
		    name_size == sizeof(ELF_NOTE_GNU) && memcmp(name, ELF_NOTE_GNU, name_size) == 0)
			return build_id_from_bytes(content, size);
	}
	return (struct build_id){ 0 };
}

struct kernel_comparison compare_with_running_kernel(const struct recorded_kernel *recorded)
{
	struct build_id id =
		recorded->build_id.size ? running_kernel_build_id() : recorded->build_id;
	struct utsname host = { 0 };

	uname(&host);
	return (struct kernel_comparison){
		.ids_are_known = id.size,
		.same_id = id.size && build_id_equal(&id, &recorded->build_id),
		.same_release = recorded->release && str_equal(recorded->release, host.release),
		.same_hostname = recorded->hostname && str_equal(recorded->hostname, host.nodename),
	};
}

/* Many machines run one build of a kernel, so the id alone does not say "here". */
bool kernel_is_running_here(const struct recorded_kernel *recorded)
{
	struct kernel_comparison running = compare_with_running_kernel(recorded);

	if (running.ids_are_known)
		return running.same_id && (running.same_hostname || !recorded->hostname);
	return running.same_release && running.same_hostname;
}
