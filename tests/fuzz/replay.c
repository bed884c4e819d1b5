/* replay TARGET FILE...: runs each file through each variant of a target, without libFuzzer. */
#include <fcntl.h>

#include "base/file.h"
#include "tests/fuzz/target.h"

enum { INPUT_LIMIT = 64 << 20 };

static bool replay(const struct fuzz_target *target, const char *path, struct error *err)
{
	AUTO_BUFFER struct buffer contents = { 0 };
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return error_errno(err, "cannot open");
	if (!file_read_rest(fd, INPUT_LIMIT, &contents, err))
		return false;

	/* With no room to spare, so that a sanitizer sees any read past the end. */
	AUTO_FREE uint8_t *bytes = mem_copy(contents.data, contents.size);
	struct fuzz_input input = { bytes, contents.size };

	do {
		fprintf(stderr, "replaying %s, variant %zu\n", path, input.variant);
		target->run(&input);
	} while (++input.variant < target->variants);
	return true;
}

int main(int argc, char **argv)
{
	struct error err;

	if (argc < 3) {
		fputs("usage: replay TARGET FILE...\n", stderr);
		return 2;
	}
	const struct fuzz_target *target = fuzz_start(argv[1]);
	for (int i = 2; i < argc; i++) {
		if (!replay(target, argv[i], &err)) {
			fprintf(stderr, "%s: %s\n", argv[i], err.text);
			return 2;
		}
	}
	return 0;
}
