#include "symbolize/perf_maps.h"

#include <dirent.h>

#include "symbolize/locate.h"

/* Every unnamed address is tried in each candidate. */
enum { MAX_CANDIDATES = 64, SYMBOLS_TRIED = 64 };

void perf_maps_deinit(struct perf_maps *maps)
{
	map_deinit(&maps->has_map_by_pid);
	array_free(&maps->pids_in_symfs);
}

static void list_folder(struct perf_maps *maps, const char *path, bool is_in_symfs)
{
	DIR *folder = opendir(path);
	int32_t pid;

	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		if (!perf_map_pid(entry->d_name, &pid))
			continue;

		uint64_t *has_map = map_at(&maps->has_map_by_pid, (uint32_t)pid);
		if (is_in_symfs && !*has_map)
			array_push(&maps->pids_in_symfs, pid);
		*has_map = true;
	}
	closedir(folder);
}

/* One listing costs less than a search for each of thousands of short processes. */
static void list_maps(struct perf_maps *maps)
{
	const struct symbolizer *symbolizer = maps->symbolizer;
	const char *symfs = symbolizer->finder_options.symfs;
	int32_t pid;

	if (maps->is_listed)
		return;
	maps->is_listed = true;
	if (symfs) {
		AUTO_FREE char *tmp = mem_printf("%s/tmp", symfs);
		list_folder(maps, tmp, true);
		list_folder(maps, symfs, true);
	}
	if (maps->pids_in_symfs.count > MAX_CANDIDATES)
		maps->pids_in_symfs.count = 0;
	if (symbolizer->recorded_here || !symbolizer->header->facts.hostname)
		list_folder(maps, "/tmp", false);
	array_for_each (file, &symbolizer->header->catalog.embedded_files)
		if (perf_map_pid((*file)->path, &pid))
			*map_at(&maps->has_map_by_pid, (uint32_t)pid) = true;
}

bool perf_maps_has_own(struct perf_maps *maps, int32_t pid)
{
	int32_t *absent = &maps->lately_absent[(uint32_t)pid % COUNT_OF(maps->lately_absent)];

	list_maps(maps);
	if (map_get(&maps->has_map_by_pid, (uint32_t)pid))
		return true;
	if (!maps->symbolizer->recorded_here || *absent == pid || !pid)
		return false;

	AUTO_FREE char *path = perf_map_in_container(pid);
	if (path)
		*map_at(&maps->has_map_by_pid, (uint32_t)pid) = true;
	else
		*absent = pid;
	return path != NULL;
}

bool perf_maps_has_candidates(struct perf_maps *maps)
{
	list_maps(maps);
	return maps->pids_in_symfs.count;
}

static struct location locate_in_map(struct perf_maps *maps, int32_t pid, uint64_t address)
{
	return locate(symbolizer_symbol_map(maps->symbolizer, pid), &(struct mapping){ 0 },
		      address);
}

/* Addresses above 4 GiB are randomized, so two processes seldom have generated code at the same. */
static bool is_in_random_anonymous_map(const struct address_space *space, uint64_t address)
{
	const struct mapping *mapping = address_space_find(space, address).mapping;

	return mapping && mapping->binary->kind == BINARY_ANONYMOUS && address > UINT32_MAX;
}

/* Whether the map describes anonymous memory of the space, at this address or at others. */
static bool describes(struct image *map, const struct address_space *space, uint64_t address)
{
	size_t count = 0;
	const struct symbol *symbols =
		image_symbols(map) ? symtab_symbols(image_symbols(map), &count) : NULL;

	if (is_in_random_anonymous_map(space, address))
		return true;
	for (size_t i = 0; i < count; i += count / SYMBOLS_TRIED + 1)
		if (is_in_random_anonymous_map(space, symbols[i].start))
			return true;
	return false;
}

/*
 * A recording does not have the pids of a container. So a map is taken for a process's if it alone
 * names the address, fits that process's memory, and does not fit the process whose pid it bears.
 */
static struct location locate_in_candidates(struct perf_maps *maps, const struct raw_sample *sample,
					    const struct address_space *space, uint64_t address)
{
	struct location found = { 0 };

	array_for_each (pid, &maps->pids_in_symfs) {
		struct location location = locate_in_map(maps, *pid, address);

		if (!location.symbol || !describes(location.image, space, address) ||
		    describes(
			    location.image,
			    processes_find(maps->processes, *pid, *pid, sample->version).user_space,
			    address))
			continue;
		if (found.symbol)
			return (struct location){ 0 };
		found = location;
	}
	return found;
}

struct location perf_maps_locate(struct perf_maps *maps, const struct raw_sample *sample,
				 const struct address_space *space, int32_t pid, uint64_t address)
{
	return perf_maps_has_own(maps, pid) ? locate_in_map(maps, pid, address) :
					      locate_in_candidates(maps, sample, space, address);
}
