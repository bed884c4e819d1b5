/* File descriptors, with retries and errors handled once. The caller adds the path to an error. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "base/error.h"

/* AUTO_CLOSE int fd = ...; closes a descriptor that is not negative when it leaves scope. */
#define AUTO_CLOSE __attribute__((cleanup(file_close_at)))
void file_close_at(const int *fd);

bool file_is_regular(const char *path);
bool file_is_directory(const char *path);
/* Creates the folder and its parents. This message does name the path. */
bool file_make_folder(const char *path, struct error *err);

/* For paths that come from a recording: never opens a FIFO or a device. -1 on failure. */
int file_open_regular(const char *path, struct error *err);
/* $TMPDIR, or else /var/tmp. */
const char *file_scratch_folder(void);
/* A nameless file there that vanishes when closed. -1 on failure. */
int file_open_scratch(struct error *err);

/* Both fill the space unless the file ends first, and return the bytes read or -1. */
ssize_t file_read(int fd, void *into, size_t size, struct error *err);
ssize_t file_read_at(int fd, void *into, size_t size, uint64_t offset, struct error *err);
/* Appends all that is left. More than `limit` bytes is an error. */
bool file_read_rest(int fd, size_t limit, struct buffer *into, struct error *err);

bool file_write(int fd, const void *bytes, size_t size, struct error *err);
