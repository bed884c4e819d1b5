#include "symbolize/symbolizer.h"

#include "base/shortage.h"

const struct kernel *symbolizer_kernel(struct symbolizer *symbolizer)
{
	if (once_begin(&symbolizer->kernel_once)) {
		struct kernel_options options = { symbolizer->options->kallsyms,
						  symbolizer->options->vmlinux,
						  symbolizer->seeks_debug_files };
		symbolizer->kernel =
			kernel_load(symbolizer->finder, &options, &symbolizer->recorded_kernel,
				    &symbolizer->kernel_warnings);
		once_end(&symbolizer->kernel_once);
	}
	return symbolizer->kernel;
}

bool symbolizer_check(const struct symbolizer *symbolizer, struct error *err)
{
	return shortage_check(symbolizer->shortages, err);
}
