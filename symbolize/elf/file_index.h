/* Paths of ELF files by build id and by base name. Once it is filled, threads may share it. */
#pragma once

#include "base/build_id.h"
#include "base/interner.h"

#define BUILD_ID_LIST "build_id_list"
enum { BUILD_ID_LIST_MAX_SIZE = 64 << 20 };

struct indexed_file {
	const char *path;
	struct build_id build_id;
};

typedef ARRAY(struct indexed_file) indexed_files;

/* A zeroed index is empty. */
struct file_index {
	struct interner keys;	     /* names and ids */
	ARRAY(indexed_files) by_key; /* in the order they were added */
	struct arena paths;
};

void file_index_deinit(struct file_index *index);

/* What the build_id_list of an NDK binary_cache names, if there is such a list. */
void file_index_add_list(struct file_index *index, const char *folder);
/* Every ELF file below the folder. Symbolic links are followed, to each folder once. */
void file_index_add_tree(struct file_index *index, const char *folder);

/* The results belong to the index. */
indexed_files file_index_with_id(const struct file_index *index, const struct build_id *id);
indexed_files file_index_with_name(const struct file_index *index, const char *name);
