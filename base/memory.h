/* Allocation that cannot fail: when memory runs out, the installed handler ends the program. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#define NEVER_NULL __attribute__((returns_nonnull))

/* The handler must not return. Without one, exhaustion aborts. */
void mem_set_exhausted_handler(void (*handler)(void));
/* Also for callers whose library ran out of memory. */
_Noreturn void mem_exhausted(void);

/* All results are released with free(). */
void *mem_alloc(size_t size) NEVER_NULL;
void *mem_zeroed(size_t count, size_t size) NEVER_NULL;
/* Zeroed, for random access: aligned to a cache line, and on huge pages when it is large. */
void *mem_table(size_t size) NEVER_NULL;
void *mem_resize(void *old, size_t count, size_t size) NEVER_NULL;
void *mem_copy(const void *bytes, size_t size) NEVER_NULL;
char *mem_strdup(const char *text) NEVER_NULL;
char *mem_strndup(const char *text, size_t length) NEVER_NULL;
char *mem_printf(const char *format, ...) PRINTF_LIKE(1, 2) NEVER_NULL;
char *mem_vprintf(const char *format, va_list args) PRINTF_LIKE(1, 0) NEVER_NULL;

/* Hands freed memory back to the system. Else what one thread has freed is of no use to another. */
void mem_return_unused(void);

/* AUTO_FREE char *path = mem_printf(...); frees the pointer when it leaves scope. */
#define AUTO_FREE __attribute__((cleanup(mem_free_at)))
void mem_free_at(void *pointer_to_pointer);
