#include "reports/format/capture.h"

void capture_begin(struct capture *capture, enum format format)
{
	*capture = (struct capture){ .view = { .format = format, .top = SIZE_MAX } };
	capture->view.out = open_memstream(&capture->text, &capture->size);
	if (!capture->view.out)
		mem_exhausted();
}

char *capture_end(struct capture *capture)
{
	if (fclose(capture->view.out) != 0)
		mem_exhausted();
	return capture->text;
}
