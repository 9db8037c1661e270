#include "tests/support/mesh_writer.h"

enum { LINE = CELL_SHAPES, INT = 4 };
static const int GMSH_TYPES[] = {2, 3, 4, 7, 6, 5, 1}, VTK_TYPES[] = {5, 9, 10, 14, 13, 12, 3};

typedef struct {
  FILE *file;
  const mesh *cells;
  mesh_form form;
  int size;
  int64_t written;
} writer;

static void put(const writer *out, int bytes, int64_t value) {
  if (out->form.size_bytes)
    fwrite(&value, (size_t)bytes, 1, out->file);
  else
    fprintf(out->file, "%lld ", (long long)value);
}

static void put_point(const writer *out, const double *point, int axes) {
  if (out->form.size_bytes)
    fwrite(point, sizeof *point, (size_t)axes, out->file);
  else
    for (int axis = 0; axis < axes; axis++) fprintf(out->file, "%.17g ", point[axis]);
}

static void end_line(const writer *out) {
  if (!out->form.size_bytes) fputc('\n', out->file);
}

static void put_line(const writer *out, int ints, const int64_t values[4]) {
  for (int i = 0; i < 4; i++) put(out, i < ints ? INT : out->size, values[i]);
  end_line(out);
}

static int64_t tag_of(const writer *out, int64_t node) {
  return out->form.version == 0 ? node
         : out->form.tag_step   ? (out->cells->node_count - node) * out->form.tag_step
                                : node + 1;
}

static void put_element(writer *out, int kind, int group, const int32_t *nodes, int count) {
  out->written++;
  if (out->form.version == 0)
    put(out, INT, VTK_TYPES[kind]);
  else if (out->form.version == 4)
    put(out, out->size, out->written);
  else if (out->form.size_bytes)
    put_line(out, 4, (int64_t[]){GMSH_TYPES[kind], 1, 2, out->written});
  else
    for (int i = 0; i < 3; i++) put(out, INT, (int64_t[]){out->written, GMSH_TYPES[kind], 2}[i]);
  for (int i = 0; out->form.version == 2 && i < 2; i++) put(out, INT, group);
  for (int i = 0; i < count; i++) put(out, out->size, tag_of(out, nodes[i]));
  end_line(out);
}

/* Returns the count of blocks, which are runs of one shape. */
static int64_t put_cells(writer *out, bool only_count) {
  const mesh *cells = out->cells;
  int64_t blocks = 0;
  for (int64_t first = 0, end = 0; first < cells->cell_count; first = end, blocks++) {
    int kind = cells->shapes[first];
    while (end < cells->cell_count && cells->shapes[end] == kind) end++;
    if (only_count) continue;
    if (out->form.version == 4)
      put_line(out, 3, (int64_t[]){cells->dimensions, 1, GMSH_TYPES[kind], end - first});
    for (int64_t cell = first; cell < end; cell++)
      put_element(out, kind, 1, &cells->cell_nodes[cell * cells->corners], SHAPES[kind].corners);
  }
  return blocks;
}

/* Each face is a block. */
static void put_faces(writer *out, int boundary) {
  const mesh *cells = out->cells;
  for (const face_claim *claim = cells->claims; claim < cells->claims + cells->claim_count; claim++) {
    if (claim->boundary != boundary) continue;
    int64_t cell = claim->place / cells->faces, face = claim->place % cells->faces;
    const shape_table *shape = &SHAPES[cells->shapes[cell]];
    int size = shape->face_sizes[face], kind = size == 2   ? LINE
                                               : size == 3 ? CELL_TRIANGLE
                                                           : CELL_QUADRILATERAL;
    int32_t nodes[4];
    for (int i = 0; i < size; i++)
      nodes[i] = cells->cell_nodes[cell * cells->corners + shape->face_corners[face][i]];
    if (out->form.version == 4)
      put_line(out, 3, (int64_t[]){cells->dimensions - 1, boundary, GMSH_TYPES[kind], 1});
    put_element(out, kind, boundary, nodes, size);
  }
}

static void put_nodes(const writer *out) {
  for (int64_t node = 0; node < out->cells->node_count; node++) {
    if (out->form.version == 2) put(out, INT, tag_of(out, node));
    put_point(out, out->cells->nodes[node], out->form.version ? 3 : out->cells->dimensions);
    end_line(out);
  }
}

static void write_su2(writer *out) {
  const mesh *cells = out->cells;
  fprintf(out->file, "NDIME= %d\nNELEM= %lld\n", cells->dimensions, (long long)cells->cell_count);
  put_cells(out, false);
  fprintf(out->file, "NPOIN= %lld\n", (long long)cells->node_count);
  put_nodes(out);
  fprintf(out->file, "NMARK= %d\n", cells->boundary_count - 1);
  for (int i = 1; i < cells->boundary_count; i++) {
    fprintf(out->file, "MARKER_TAG= %s\nMARKER_ELEMS= %lld\n", cells->boundaries[i].name,
            (long long)cells->boundaries[i].faces);
    put_faces(out, i);
  }
}

static void next_section(const writer *out, const char *last, const char *next) {
  fprintf(out->file, "%s$End%s\n", out->form.size_bytes ? "\n" : "", last);
  if (next) fprintf(out->file, "$%s\n", next);
}

static void put_entities(const writer *out) {
  const mesh *cells = out->cells;
  int64_t counts[4] = {0};
  counts[cells->dimensions - 1] = cells->boundary_count - 1;
  counts[cells->dimensions] = 1;
  put_line(out, 0, counts);
  for (int i = 1; i <= cells->boundary_count; i++) {
    int tag = i < cells->boundary_count ? i : 1;
    put(out, INT, tag);
    put_point(out, cells->lower, 3);
    put_point(out, cells->upper, 3);
    put(out, out->size, 1);
    put(out, INT, tag);
    put(out, out->size, 0);
    end_line(out);
  }
}

static void write_gmsh(writer *out) {
  const mesh *cells = out->cells;
  bool is_4 = out->form.version == 4;
  fprintf(out->file, "$MeshFormat\n%s %d %d\n", is_4 ? "4.1" : "2.2", out->form.size_bytes > 0,
          is_4 ? out->size : 8);
  if (out->form.size_bytes) put(out, INT, 1);
  next_section(out, "MeshFormat", "PhysicalNames");
  fprintf(out->file, "%d\n", cells->boundary_count - 1);
  for (int i = 1; i < cells->boundary_count; i++)
    fprintf(out->file, "%d %d \"%s\"\n", cells->dimensions - 1, i, cells->boundaries[i].name);
  fprintf(out->file, "$EndPhysicalNames\n$%s\n", is_4 ? "Entities" : "Nodes");
  int64_t nodes = cells->node_count, elements = cells->cell_count + cells->claim_count,
          step = most_index(out->form.tag_step, 1);
  if (is_4) {
    put_entities(out);
    next_section(out, "Entities", "Nodes");
    put_line(out, 0, (int64_t[]){1, nodes, step, nodes * step});
    put_line(out, 3, (int64_t[]){cells->dimensions, 1, 0, nodes});
    for (int64_t node = 0; node < nodes; node++, end_line(out)) put(out, out->size, tag_of(out, node));
  } else {
    fprintf(out->file, "%lld\n", (long long)nodes);
  }
  put_nodes(out);
  next_section(out, "Nodes", "Elements");
  if (is_4)
    put_line(out, 0, (int64_t[]){put_cells(out, true) + cells->claim_count, elements, 1, elements});
  else
    fprintf(out->file, "%lld\n", (long long)elements);
  for (int i = 1; i < cells->boundary_count; i++) put_faces(out, i);
  put_cells(out, false);
  next_section(out, "Elements", NULL);
}

void write_mesh(FILE *file, const mesh *cells, mesh_form form) {
  writer out = {file, cells, form, form.version == 2 ? INT : form.size_bytes ? form.size_bytes : 8};
  (form.version ? write_gmsh : write_su2)(&out);
}
