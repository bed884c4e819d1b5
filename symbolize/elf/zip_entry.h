/* Files inside an APK or a jar, named as Android does: "base.apk!/lib/arm64-v8a/libgame.so". */
#pragma once

#include "symbolize/elf/file_image.h"

/*
 * The archive's path, which the caller frees, with *entry pointing at the rest. NULL when the path
 * holds no "!/".
 */
char *zip_path_split(const char *path, const char **entry);

/* A stored entry is mapped, a deflated one unpacked. Errors leave the archive to the caller. */
bool zip_entry_open(struct file_image *image, const char *archive, const char *entry,
		    struct error *err);
/* The plain file of that path, or else the entry that it names. */
bool zip_entry_or_file_open(struct file_image *image, const char *path, struct error *err);
