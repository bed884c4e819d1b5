/* The terminal and standard error. Whatever is printed here is made safe first. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/progress.h"
#include "base/warnings.h"

/* 0 when the stream is no terminal. */
unsigned console_width(FILE *stream);
bool console_has_color(FILE *stream);
bool console_has_unicode(void);

/* "perfsift: text" */
void console_say(const char *format, ...) PRINTF_LIKE(1, 2);
void console_warn(const struct warnings *warnings);
/* For a list whose earlier warnings have been printed. */
void console_warn_from(const struct warnings *warnings, size_t first);

/* Replaces the last such line on standard error, if that is a terminal. An empty one wipes it. */
void console_status(const char *line);

/* Draws on standard error once a second has passed, if that is a terminal. */
struct progress_bar;

/* NULL, which the other two accept, when nothing will be drawn. */
struct progress_bar *progress_bar_start(bool is_wanted);
struct progress *progress_bar_counter(struct progress_bar *bar);
/* Wipes the bar. */
void progress_bar_stop(struct progress_bar *bar);
