/* What a recording says of a binary whose files are to be found. */
#pragma once

#include "base/arch.h"
#include "base/array.h"
#include "base/build_id.h"

struct wanted_binary {
	const char *path; /* as recorded */
	struct build_id build_id;
	enum arch arch;	    /* of the recorded kernel; for "[vdso]", of the process */
	bool recorded_here; /* on this host and kernel, as far as can be told */
	/* Inline frames or lines are wanted, so look on past a symbol table. */
	bool needs_debug_info;
	bool offline;		   /* do not ask debuginfod */
	uint64_t inode;		   /* of the mapped file, or 0 */
	uint64_t inode_generation; /* tells a new file from the one whose inode it reuses; or 0 */
	int64_t recording_mtime;   /* in seconds; a file written later is not what ran; or 0 */
	const char *live_path;	   /* its link in /proc, should the process still run; or NULL */
	string_list other_paths;   /* tried like the recorded path, if there is a build id */
};
