/*
 * The words of each kind of warning. They may hold placeholders for the fields of struct warning:
 *
 *   {path}            a text or a number as it is, or a percent without decimals
 *   {detail:short}    the first 60 bytes of a text
 *   {count:is|are}    the first word if the number is 1, else the second
 *   {count:share}     a number as a percent of `total`, with one decimal
 *   {count:grouped}   a number in groups of three digits; also :bytes, :duration and :ms
 *   {causes}          the message of each cause
 *   {causes:facts}    the facts of the first few causes, which are about binaries, each with its
 *                     remedy if those differ
 *   {causes:counted}  "COUNT because FACT (REMEDY)" for each cause
 *   {causes:remedy}   the remedy of those causes, if they share one
 */
#pragma once

#include "base/warnings.h"

struct wording {
	const char *fact;
	const char *remedy; /* what to do, or how damaged input was read; may be NULL */
};

const struct wording *wording_of(enum warning_kind kind);
