/* SU2's native format: su2code.github.io/docs_v7/Mesh-File. */
#include "harness/input/mesh_file_draft.h"

#include <ctype.h>

enum { VTK_LINE = 3 };
static const int VTK_TYPES[CELL_SHAPES] = {
    [CELL_TRIANGLE] = 5, [CELL_QUADRILATERAL] = 9, [CELL_TETRAHEDRON] = 10,
    [CELL_PYRAMID] = 14, [CELL_PRISM] = 13,        [CELL_HEXAHEDRON] = 12};

typedef struct {
  scanner *scan;
  mesh_draft *draft;
  bool has_cells, has_points, has_markers;
  int64_t highest_node; /* checked at the end, since the points may come last */
  const char *highest_at;
} su2_reader;

static void begin_line(scanner *scan) {
  for (scan_blanks(scan); *scan->at == '%'; scan_blanks(scan)) scan_skip_line(scan);
  scan->within_line = true;
}

static bool takes_key(scanner *scan, const char *key) {
  if (!scan_takes(scan, key)) return false;
  scan_blanks(scan);
  if (*scan->at == '=')
    scan->at++;
  else
    scan_fail_expecting(scan, "'='");
  return true;
}

static void expect_key(scanner *scan, const char *key) {
  begin_line(scan);
  if (!takes_key(scan, key)) scan_fail_expecting(scan, key);
}

/* SU2 passes over the indices that may end a line: a point's or a cell's number is its place. */
static void end_line(scanner *scan, int most_indices) {
  for (int i = 0; i < most_indices && !scan_at_line_end(scan); i++)
    scan_integer(scan, 0, "an index or the end of the line");
  scan_end_line(scan);
}

/* Returns the shape, or CELL_SHAPES for a line. */
static int read_element(su2_reader *reader, int dimensions, int32_t nodes[MOST_CORNERS]) {
  scanner *scan = reader->scan;
  begin_line(scan);
  int64_t type = scan_integer(scan, 0, "an element's type");
  int kind = 0;
  while (kind < CELL_SHAPES && VTK_TYPES[kind] != type) kind++;
  bool is_line = kind == CELL_SHAPES;
  if (is_line ? type != VTK_LINE || dimensions != 1 : SHAPES[kind].dimensions != dimensions)
    scan_fail(scan, "type %lld is no %s of a %dD mesh", (long long)type,
              dimensions == reader->draft->dimensions ? "cell" : "face", reader->draft->dimensions);
  for (int i = 0; !scan->failed && i < (is_line ? 2 : SHAPES[kind].corners); i++) {
    nodes[i] = (int32_t)scan_between(scan, 0, 0, INT32_MAX, "a point's number");
    if (nodes[i] <= reader->highest_node) continue;
    reader->highest_node = nodes[i];
    reader->highest_at = scan->at;
  }
  end_line(scan, 1);
  return kind;
}

/* Points and lines among the cells, as some converters leave them, are passed over. */
static bool skips_lesser_element(su2_reader *reader) {
  scanner *scan = reader->scan;
  begin_line(scan);
  bool skips = (*scan->at == '1' || *scan->at == '3') && is_blank(scan->at[1]);
  if (skips) scan_skip_line(scan);
  return skips;
}

static void read_cells(su2_reader *reader) {
  scanner *scan = reader->scan;
  cell_list *cells = &reader->draft->cells;
  int64_t count = scan_count(scan, 0, 2, "elements");
  scan_end_line(scan);
  for (int64_t cell = 0; cell < count && !scan->failed; cell++) {
    if (skips_lesser_element(reader)) continue;
    int32_t nodes[MOST_CORNERS] = {0};
    int kind = read_element(reader, reader->draft->dimensions, nodes);
    APPEND(cells->shapes, scan, (uint8_t)kind);
    for (int i = 0; !scan->failed && i < SHAPES[kind].corners; i++) APPEND(cells->corners, scan, nodes[i]);
  }
}

static void read_points(su2_reader *reader) {
  scanner *scan = reader->scan;
  int64_t count = scan_count(scan, 0, 2, "points");
  end_line(scan, 1);
  for (int64_t point = 0; point < count && !scan->failed; point++) {
    begin_line(scan);
    for (int axis = 0; axis < 3; axis++) {
      /* In 2D the third number is an index or a z, and neither counts. */
      bool is_given = axis < reader->draft->dimensions || !scan_at_line_end(scan);
      double coordinate = is_given ? scan_real(scan, "a coordinate") : 0;
      APPEND(reader->draft->coordinates, scan, coordinate);
    }
    end_line(scan, 2);
  }
}

static void read_markers(su2_reader *reader) {
  scanner *scan = reader->scan;
  int64_t markers = scan_count(scan, 0, 2, "markers");
  scan_end_line(scan);
  for (int64_t marker = 0; marker < markers && !scan->failed; marker++) {
    mesh_boundary tag;
    expect_key(scan, "MARKER_TAG");
    if (scan_takes(scan, "SEND_RECEIVE"))
      scan_fail(scan, "SEND_RECEIVE marks a mesh with halo cells, cut or made periodic by an old SU2; use "
                      "the mesh that it was made from");
    scan_name(scan, '%', tag.name, sizeof tag.name);
    int boundary = draft_boundary(reader->draft, tag.name, scan);
    expect_key(scan, "MARKER_ELEMS");
    int64_t count = scan_count(scan, 0, 3, "faces");
    scan_end_line(scan);
    for (int64_t face = 0; face < count && !scan->failed; face++) {
      int32_t nodes[MOST_CORNERS] = {-1, -1, -1, -1};
      read_element(reader, reader->draft->dimensions - 1, nodes);
      APPEND(reader->draft->named, scan, (named_face){{nodes[0], nodes[1], nodes[2], nodes[3]}, boundary});
    }
  }
}

static bool begins_section(su2_reader *reader, const char *key, bool *seen) {
  if (!takes_key(reader->scan, key)) return false;
  if (reader->draft->dimensions == 0) scan_fail(reader->scan, "NDIME must come before %s", key);
  if (*seen) scan_fail(reader->scan, "%s comes twice; only meshes of one zone are read", key);
  *seen = true;
  return true;
}

static bool is_at_key(const scanner *scan) {
  return isalpha((unsigned char)*scan->at) && scan->at[strcspn(scan->at, "=\n")] == '=';
}

/* A key that does not bear on the mesh, such as those of FFD boxes, with the numbers under it. */
static void skip_section(su2_reader *reader) {
  scanner *scan = reader->scan;
  if (scan_takes(scan, "MARKER_TAG")) scan_fail(scan, "there are more markers than NMARK says");
  if (!is_at_key(scan))
    scan_fail_expecting(scan, reader->draft->dimensions
                                  ? "a key such as NPOIN=, after as many lines as the last count says"
                                  : "Gmsh's $MeshFormat or SU2's NDIME=");
  do {
    scan_skip_line(scan);
    begin_line(scan);
  } while (scan->at < scan->end && !is_at_key(scan));
}

void su2_read(scanner *scan, mesh_draft *draft) {
  su2_reader reader = {scan, draft, .highest_node = -1};
  for (begin_line(scan); scan->at < scan->end; begin_line(scan)) {
    if (takes_key(scan, "NZONE")) {
      if (scan_integer(scan, 0, "a count") != 1) scan_fail(scan, "only meshes of one zone are read");
      scan_end_line(scan);
    } else if (takes_key(scan, "NDIME")) {
      if (draft->dimensions) scan_fail(scan, "NDIME comes twice; only meshes of one zone are read");
      draft->dimensions = (int)scan_between(scan, 0, 2, 3, "a dimension");
      scan_end_line(scan);
    } else if (begins_section(&reader, "NELEM", &reader.has_cells)) {
      read_cells(&reader);
    } else if (begins_section(&reader, "NPOIN", &reader.has_points)) {
      read_points(&reader);
    } else if (begins_section(&reader, "NMARK", &reader.has_markers)) {
      read_markers(&reader);
    } else {
      skip_section(&reader);
    }
  }
  if (!reader.has_cells || !reader.has_points)
    scan_fail_expecting(scan, reader.has_cells ? "NPOIN" : "NELEM");
  /* The last number may have lost digits. */
  if (!reader.has_markers && !scan->failed && scan->end[-1] != '\n') scan_fail_expecting(scan, "NMARK");
  if (scan->failed || reader.highest_node < draft->coordinates.count / 3) return;
  scan->at = reader.highest_at;
  scan_fail(scan, "there is no point %lld: the file has %lld, numbered from 0",
            (long long)reader.highest_node, (long long)draft->coordinates.count / 3);
}
