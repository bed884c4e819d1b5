/*
 * Symbols that language runtimes leave behind. Tables come back frozen, and own their names. The
 * _parse functions read from memory and keep no pointer into it. Only ProGuard errors name the
 * file.
 */
#pragma once

#include "base/error.h"
#include "base/time_range.h"
#include "base/warnings.h"
#include "symbolize/elf/symtab.h"

/* Real names are a few hundred bytes long. */
enum { RUNTIME_MAX_NAME = 64 << 10 };

/*
 * perf-PID.map, by runtime address. A later line hides what it overlaps. Lines that make no sense
 * are skipped and counted; a last line without an ending counts if it gets as far as its name.
 */
struct symtab *perf_map_read(const char *path, size_t *bad_lines, struct error *err);
struct symtab *perf_map_parse(const void *bytes, size_t size, size_t *bad_lines);
/* Whether a file has such a name, and if so the pid in it. */
bool perf_map_pid(const char *path, int32_t *pid);
/*
 * The map of a process that is still running in a container: in the container's /tmp, under the
 * pid that it has there. The caller frees the path. NULL if there is no such file.
 */
char *perf_map_in_container(int32_t pid);

/*
 * jit-PID.dump, in which an address can hold different code at different times. Runtimes are seldom
 * stopped between two records, so one that is cut off at the end is no error. Read-only once
 * loaded.
 */
struct jitdump;
struct jitdump *jitdump_read(const char *path, struct error *err);
struct jitdump *jitdump_parse(const void *bytes, size_t size, struct error *err);
void jitdump_destroy(struct jitdump *dump);

struct jitdump_clock {
	bool uses_tsc;	    /* rather than CLOCK_MONOTONIC */
	uint64_t opened_at; /* as the header says; V8 and CPython use another clock for this */
	uint64_t first_record_at;
};
struct jitdump_clock jitdump_clock(const struct jitdump *dump);

/* The .eh_frame that came with a piece of code. Equal ones are one object. */
struct jit_unwind_data {
	uint64_t code_size;
	uint32_t size;
	bool swap;
	uint8_t eh_frame[];
};
bool jitdump_has_unwind_data(const struct jitdump *dump);

struct jit_code {
	const char *name; /* NULL if nothing was there */
	uint64_t from;	  /* the answer holds for times in [from, until) */
	uint64_t until;
	uint64_t start;
	uint64_t record; /* where in the file its lines, or else its code, are */
	const struct jit_unwind_data *unwind_data; /* or NULL */
};
struct jit_code jitdump_find(const struct jitdump *dump, uint64_t runtime_addr, uint64_t time);
/* For a time known only to lie in a range. False if the address held different code within it. */
bool jitdump_find_during(const struct jitdump *dump, uint64_t runtime_addr, struct time_range times,
			 struct jit_code *code);

/*
 * Methods by the offset of their bytecode in the container (dex, vdex, jar, apk), which holds a
 * dex file at each of the offsets. The path may be "base.apk!/classes2.dex".
 */
struct symtab *dex_read_symbols(const char *path, const uint64_t *dex_offsets, size_t count,
				struct error *err);
struct symtab *dex_parse(const void *bytes, size_t size, const uint64_t *dex_offsets, size_t count,
			 struct error *err);

/* ProGuard and R8 mapping files. Where two disagree, the later wins. Threads may share it. */
struct proguard;
struct proguard *proguard_read(const char *const *paths, size_t count, struct error *err);
struct proguard *proguard_parse(const void *bytes, size_t size, struct error *err);
void proguard_destroy(struct proguard *proguard);
/*
 * The original of "package.Class.method", which the caller frees; NULL for an unlisted class. A
 * return type and parameters are dropped.
 */
char *proguard_restore(struct proguard *proguard, const char *method);
/* Whether the mapping marks the method, or else its class, as made up by R8. */
bool proguard_is_synthesized(const struct proguard *proguard, const char *method);
/* Warns if a name that was restored is one of several that the mapping has for a method. */
void proguard_warn(const struct proguard *proguard, struct warnings *warnings);
