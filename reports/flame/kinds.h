/* The kinds of code that a flame graph tells apart by colour. */
#pragma once

#include "symbolize/frame.h"

enum flame_kind {
	FLAME_OWN,
	FLAME_SYSTEM,
	FLAME_KERNEL,
	FLAME_JIT,
	FLAME_INLINED,
	FLAME_OTHER, /* a thread, a mark, or an address in no mapping */
	FLAME_KIND_COUNT
};

struct flame_style {
	const char *title; /* for the legend */
	unsigned hue;	   /* in degrees */
	unsigned saturation;
};

enum flame_kind flame_kind_of(const struct frame_key *key);
const struct flame_style *flame_style_of(enum flame_kind kind);
