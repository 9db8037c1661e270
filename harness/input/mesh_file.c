#include "harness/input/mesh_file.h"

#include "harness/input/mesh_file_draft.h"
#include "support/host.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

void *list_grown(void *items, int64_t *capacity, size_t item_size, scanner *scan) {
  int64_t wanted = *capacity + *capacity / 2 + 16;
  void *grown = scan->failed ? NULL : realloc(items, (size_t)wanted * item_size);
  if (grown)
    *capacity = wanted;
  else
    scan_fail(scan, "the mesh is too large for the memory");
  return grown ? grown : items;
}

void cell_list_release(cell_list *cells) {
  free(cells->shapes.items);
  free(cells->corners.items);
  free(cells->numbers.items);
}

int draft_boundary(mesh_draft *draft, const char *name, scanner *scan) {
  for (int i = 0; i < draft->boundaries.count; i++)
    if (strcasecmp(draft->boundaries.items[i].name, name) == 0) return i;
  if (draft->boundaries.count > MOST_NAMES)
    scan_fail(scan, "a mesh may have at most %d named boundaries", MOST_NAMES);
  /* PyFR pairs boundaries by these names. */
  mesh_boundary added = {.is_periodic = fnmatch("periodic[-_ ]*[-_ ][lr]", name, FNM_CASEFOLD) == 0};
  TEXT_FORMAT(added.name, "%s", name);
  APPEND(draft->boundaries, scan, added);
  return scan->failed ? 0 : (int)draft->boundaries.count - 1;
}

static bool check_first_bytes(const char *bytes, size_t size, failure *why) {
  static const char *const OTHER_KINDS[][2] = {
      {"\xfd"
       "7zXZ",
       "it is compressed; unpack it with `xz -d`"},
      {"\x1f\x8b", "it is compressed; unpack it with `gzip -d`"},
      {"BZh", "it is compressed; unpack it with `bzip2 -d`"},
      {"\x28\xb5\x2f\xfd", "it is compressed; unpack it with `zstd -d`"},
      {"PK\x03\x04", "it is compressed; unpack it with `unzip`"},
      {"\xff\xfe", "it is UTF-16 text; save it as UTF-8"},
      {"\xfe\xff", "it is UTF-16 text; save it as UTF-8"},
      {"\x89HDF", "it is an HDF5 file, such as CGNS; convert it to Gmsh's or SU2's format"},
      {"(", "it looks like a Fluent mesh; convert it to Gmsh's or SU2's format"},
      {"version https://git-lfs", "it is a Git LFS pointer; fetch the mesh with `git lfs pull`"}};
  for (int i = 0; i < COUNT_OF(OTHER_KINDS); i++)
    if (strncmp(bytes, OTHER_KINDS[i][0], strlen(OTHER_KINDS[i][0])) == 0)
      return FAIL(why, FAILURE_INPUT, "%s", OTHER_KINDS[i][1]);
  if (!memchr(bytes, '\n', size) && memchr(bytes, '\r', size))
    return FAIL(why, FAILURE_INPUT, "its lines end with CR alone; save it with LF or CRLF");
  return size > 0 || FAIL(why, FAILURE_INPUT, "the file is empty");
}

static bool build(mesh_draft *draft, mesh *cells, failure *why) {
  const int32_t *nodes = draft->side_nodes.items;
  for (int64_t i = 0; nodes && i < draft->sides.count; nodes += draft->sides.items[i++].count)
    draft->sides.items[i].nodes = nodes;
  mesh_source source = {.dimensions = draft->dimensions,
                        .node_count = draft->coordinates.count / 3,
                        .cell_count = draft->cells.shapes.count,
                        .nodes = (const double(*)[3])draft->coordinates.items,
                        .shapes = draft->cells.shapes.items,
                        .corners = draft->cells.corners.items,
                        .numbers = draft->cells.numbers.items,
                        .named_count = draft->named.count,
                        .named = draft->named.items,
                        .boundary_count = (int)draft->boundaries.count,
                        .boundaries = draft->boundaries.items,
                        .side_count = draft->sides.count,
                        .sides = draft->sides.items,
                        .middle_count = draft->middles.count,
                        .middles = draft->middles.items};
  return mesh_build(&source, cells, why);
}

/* Frees `owned` as soon as the bytes have been read, which lowers the peak of memory. */
static bool parse(const char *bytes, size_t size, char *owned, mesh *cells, failure *why) {
  scanner scan = {bytes, bytes + size, bytes, .why = why};
  mesh_draft draft = {0};
  if (strncmp(bytes, "\xef\xbb\xbf", 3) == 0) scan.at += 3;
  draft_boundary(&draft, "", &scan);
  scan_blanks(&scan);
  (*scan.at == '$' ? gmsh_read : su2_read)(&scan, &draft);
  free(owned);
  bool built = !scan.failed && build(&draft, cells, why);
  cell_list_release(&draft.cells);
  void *arrays[] = {draft.coordinates.items, draft.named.items,      draft.boundaries.items,
                    draft.sides.items,       draft.side_nodes.items, draft.middles.items};
  for (int i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  return built;
}

bool mesh_parse(const char *bytes, size_t size, mesh *cells, failure *why) {
  *cells = (mesh){0};
  return check_first_bytes(bytes, size, why) && parse(bytes, size, NULL, cells, why);
}

static bool read_start(int file, char *bytes, int64_t size, failure *why) {
  for (int64_t done = 0, got; done < size; done += got)
    if ((got = pread(file, bytes + done, (size_t)(size - done), done)) <= 0)
      return FAIL(why, FAILURE_INPUT, "%s", got < 0 ? strerror(errno) : "the file shrank while it was read");
  bytes[size] = 0;
  return true;
}

static bool load(int file, mesh *cells, failure *why) {
  enum { FIRST_BYTES = 4096, MEMORY_PER_BYTE = 4 };
  struct stat status;
  if (file < 0 || fstat(file, &status) != 0) return FAIL(why, FAILURE_INPUT, "%s", strerror(errno));
  if (!S_ISREG(status.st_mode))
    return FAIL(why, FAILURE_INPUT, "a mesh must be a file, not a folder, a pipe or a device");
  char first[FIRST_BYTES + 1];
  int64_t size = status.st_size, first_size = least_index(size, FIRST_BYTES);
  if (!read_start(file, first, first_size, why) || !check_first_bytes(first, (size_t)first_size, why))
    return false;
  if (size > host_available_memory() / MEMORY_PER_BYTE)
    return FAIL(why, FAILURE_INPUT, "too large for the memory: a mesh file of %s needs about %s",
                text_of_bytes((double)size).text, text_of_bytes((double)size * MEMORY_PER_BYTE).text);
  char *bytes = host_allocate(size + 1, why);
  if (bytes && read_start(file, bytes, size, why)) return parse(bytes, (size_t)size, bytes, cells, why);
  free(bytes);
  return false;
}

bool mesh_load(const char *path, mesh *cells, failure *why) {
  *cells = (mesh){0};
  int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  bool loaded = load(file, cells, why);
  if (file >= 0) close(file);
  return loaded || FAIL_WITHIN(why, "%s", path);
}
