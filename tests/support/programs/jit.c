/*
 * A JIT that writes jit-PID.dump in the current folder. It runs `steady` at one address, and
 * `early` and then `late` at another.
 */
#include <elf.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "spin.h"

/* Counts its argument down to zero. */
#ifdef __aarch64__
static const uint32_t loop[] = { 0xf1000400, 0x54ffffe1, 0xd65f03c0 };
enum { MACHINE = EM_AARCH64 };
#else
static const uint8_t loop[] = { 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3 };
enum { MACHINE = EM_X86_64 };
#endif

struct dump_header {
	uint32_t magic, version, size, machine, padding, pid;
	uint64_t time, flags;
};

struct code_load {
	uint32_t kind, size;
	uint64_t time;
	uint32_t pid, tid;
	uint64_t vma, address, code_size, index;
};

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static void run(FILE *dump, const char *name, char *code, uint64_t index)
{
	size_t name_size = strlen(name) + 1;
	struct code_load load = { .size = sizeof(load) + name_size + sizeof(loop),
				  .time = now(),
				  .pid = getpid(),
				  .tid = getpid(),
				  .vma = (uintptr_t)code,
				  .address = (uintptr_t)code,
				  .code_size = sizeof(loop),
				  .index = index };

	memcpy(code, loop, sizeof(loop));
	__builtin___clear_cache(code, code + sizeof(loop));
	fwrite(&load, sizeof(load), 1, dump);
	fwrite(name, name_size, 1, dump);
	fwrite(loop, sizeof(loop), 1, dump);
	for (long end = cpu_microseconds() + 40000; cpu_microseconds() < end;)
		((void (*)(long))code)(1000000);
}

int main(void)
{
	struct dump_header header = { 0x4a695444, 1, sizeof(header), MACHINE, 0, getpid(), now() };
	char *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[32];

	snprintf(path, sizeof(path), "jit-%d.dump", getpid());
	FILE *dump = fopen(path, "w+");
	if (!dump || code == MAP_FAILED)
		return 1;
	fwrite(&header, sizeof(header), 1, dump);
	/* This map is how a recording learns of the file. */
	if (mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0) == MAP_FAILED)
		return 1;
	run(dump, "steady", code, 1);
	run(dump, "early", code + 256, 2);
	run(dump, "late", code + 256, 3);
	return fclose(dump) != 0;
}
