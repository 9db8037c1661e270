/* VTK's XML formats, with the arrays appended as raw bytes. */
#include "harness/output/vtk.h"

#include "harness/output/xml.h"
#include "support/host.h"

#include <inttypes.h>
#include <stdlib.h>

static int components(const column_group *group) { return group->is_vector ? 3 : 1; }

static void open_file(FILE *stream, const char *type) {
  fprintf(stream,
          "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" "
          "header_type=\"UInt64\">\n",
          type, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian");
}

/* Extents count points; an unused axis has one. */
static void write_extent(FILE *stream, const char *attribute, const grid *mesh, box cells) {
  fprintf(stream, " %s=\"", attribute);
  for (int axis = 0; axis < 3; axis++)
    fprintf(stream, "%" PRId64 " %" PRId64 "%c", cells.lower[axis],
            axis < mesh->dimensions ? cells.upper[axis] : 0, axis < 2 ? ' ' : '"');
}

static void write_geometry(FILE *stream, const char *element, const grid *mesh, box cells) {
  fprintf(stream, "<%s", element);
  write_extent(stream, "WholeExtent", mesh, cells);
  fprintf(stream, " Origin=\"%.17g %.17g %.17g\" Spacing=\"%.17g %.17g %.17g\">\n", mesh->lower[0],
          mesh->lower[1], mesh->lower[2], mesh->spacing[0], mesh->spacing[1], mesh->spacing[2]);
}

static void write_time(FILE *stream, double time) {
  fprintf(stream,
          "<FieldData><DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" "
          "format=\"ascii\">%.17g</DataArray></FieldData>\n",
          time);
}

static int64_t group_bytes(const field_source *source, const column_group *group) {
  return box_size(source->cells) * components(group) * source->job->real_bytes;
}

/* Returns the offset of the array that follows. */
static int64_t declare_array(FILE *stream, const char *type, const char *name, int count, int64_t offset,
                             int64_t bytes) {
  fprintf(stream,
          "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"appended\" offset=\"%" PRId64
          "\"/>\n",
          type, name, count, offset);
  return offset + (int64_t)sizeof(uint64_t) + bytes;
}

static const char *real_type(const field_source *source) {
  return source->job->real_bytes == 8 ? "Float64" : "Float32";
}

static int64_t declare_values(FILE *stream, const column_reader *reader) {
  const column_group *end = reader->groups + reader->group_count;
  const char *element = values_are_on_nodes(reader->source.job) ? "PointData" : "CellData";
  fprintf(stream, "<%s", element);
  for (int is_vector = 0; is_vector < 2; is_vector++) {
    const column_group *active = reader->groups;
    while (active < end && active->is_vector != is_vector) active++;
    if (active < end) fprintf(stream, " %s=\"%s\"", is_vector ? "Vectors" : "Scalars", active->name);
  }
  fputs(">\n", stream);
  int64_t offset = 0;
  for (const column_group *group = reader->groups; group < end; group++)
    offset = declare_array(stream, real_type(&reader->source), group->name, components(group), offset,
                           group_bytes(&reader->source, group));
  fprintf(stream, "</%s>\n", element);
  return offset;
}

static void append_integer(FILE *stream, int64_t value) { fwrite_unlocked(&value, sizeof value, 1, stream); }

/* Lays out each group of the block's cells as VTK wants it, three reals to a cell apart. */
static void arrange_block(const column_reader *reader, char *arranged) {
  int real_bytes = reader->block.real_bytes;
  for (int64_t i = 0; i < reader->count; i++) {
    double columns[MOST_FIELDS];
    columns_at(reader, i, columns);
    for (int number = 0; number < reader->group_count; number++) {
      const column_group *group = &reader->groups[number];
      int64_t place = 3 * reader->count * number + components(group) * i;
      for (int axis = 0; axis < components(group); axis++) {
        double value = axis < group->count ? columns[group->first + axis] : 0;
        if (real_bytes == 8)
          ((double *)arranged)[place + axis] = value;
        else
          ((float *)arranged)[place + axis] = (float)value;
      }
    }
  }
}

/* Each block goes to its place in all the arrays, so the field is read once. */
static bool append_values(FILE *stream, column_reader *reader, failure *why) {
  const column_group *groups = reader->groups;
  int64_t real_bytes = reader->block.real_bytes;
  fputs("<AppendedData encoding=\"raw\">\n_", stream);
  off_t ends[MOST_FIELDS] = {ftello(stream)};
  for (int i = 1; i < reader->group_count; i++)
    ends[i] = ends[i - 1] + (off_t)sizeof(uint64_t) + group_bytes(&reader->source, &groups[i - 1]);
  if (ends[0] < 0) return FAIL(why, FAILURE_INPUT, "a VTK file cannot be written to a pipe");
  char *arranged = host_allocate(3 * reader->block.capacity * reader->group_count * real_bytes, why);
  while (arranged && !ferror(stream) && columns_next(reader, why)) {
    arrange_block(reader, arranged);
    for (int i = 0; i < reader->group_count && fseeko(stream, ends[i], SEEK_SET) == 0; i++) {
      if (reader->first == 0) append_integer(stream, group_bytes(&reader->source, &groups[i]));
      fwrite(arranged + 3 * reader->count * i * real_bytes, (size_t)real_bytes,
             (size_t)(reader->count * components(&groups[i])), stream);
      ends[i] = ftello(stream);
    }
  }
  free(arranged);
  return !why->kind;
}

bool vti_write(FILE *stream, column_reader *reader, failure *why) {
  const field_source *source = &reader->source;
  open_file(stream, "ImageData");
  write_geometry(stream, "ImageData", &source->job->mesh, source->cells);
  write_time(stream, source->time);
  fputs("<Piece", stream);
  write_extent(stream, "Extent", &source->job->mesh, source->cells);
  fputs(">\n", stream);
  declare_values(stream, reader);
  fputs("</Piece>\n</ImageData>\n", stream);
  bool appended = append_values(stream, reader, why);
  fputs("\n</AppendedData>\n</VTKFile>\n", stream);
  return appended;
}

typedef struct {
  int64_t nodes, cells, corners; /* corners of all cells together */
} element_counts;

static box nodes_around(const field_source *source) {
  box nodes = source->cells;
  for (int axis = 0; axis < source->job->mesh.dimensions; axis++) nodes.upper[axis]++;
  return nodes;
}

static element_counts count_elements(const field_source *source) {
  const mesh *elements = source->job->elements;
  int64_t cells = box_size(source->cells);
  if (!elements)
    return (element_counts){box_size(nodes_around(source)), cells, cells << source->job->mesh.dimensions};
  element_counts counts = {elements->node_count, elements->cell_count, 0};
  for (int64_t cell = 0; cell < counts.cells; cell++)
    counts.corners += SHAPES[elements->shapes[cell]].corners;
  return counts;
}

static void append_grid(FILE *stream, const field_source *source, element_counts counts) {
  /* The bits are x, y and z; VTK goes around each face. */
  static const int corner_order[8] = {0, 1, 3, 2, 4, 5, 7, 6};
  static const uint8_t line_quad_hexahedron[3] = {3, 9, 12};
  const grid *boxes = &source->job->mesh;
  box nodes = nodes_around(source);
  int64_t corners = 1 << boxes->dimensions;
  append_integer(stream, 24 * counts.nodes);
  EACH_CELL (i, j, k, nodes) {
    const double place[3] = {boxes->lower[0] + (double)i * boxes->spacing[0],
                             boxes->lower[1] + (double)j * boxes->spacing[1],
                             boxes->lower[2] + (double)k * boxes->spacing[2]};
    fwrite_unlocked(place, sizeof place, 1, stream);
  }
  append_integer(stream, 8 * counts.corners);
  EACH_CELL (i, j, k, source->cells)
    for (const int *bits = corner_order; bits < corner_order + corners; bits++)
      append_integer(stream, box_index(nodes, (const int64_t[]){i + (*bits & 1), j + (*bits >> 1 & 1),
                                                                k + (*bits >> 2)}));
  append_integer(stream, 8 * counts.cells);
  for (int64_t cell = 1; cell <= counts.cells; cell++) append_integer(stream, cell * corners);
  append_integer(stream, counts.cells);
  for (int64_t cell = 0; cell < counts.cells; cell++)
    fputc_unlocked(line_quad_hexahedron[boxes->dimensions - 1], stream);
}

static void append_mesh(FILE *stream, const mesh *elements, element_counts counts) {
  static const uint8_t vtk_types[CELL_SHAPES] = {5, 9, 10, 14, 13, 12};
  static const int wedge_order[6] = {0, 2, 1, 3, 5, 4}; /* as VTK 9.3, ParaView 5 and SU2 wind it */
  append_integer(stream, 24 * counts.nodes);
  fwrite(elements->nodes, sizeof *elements->nodes, (size_t)counts.nodes, stream);
  append_integer(stream, 8 * counts.corners);
  for (int64_t cell = 0; cell < counts.cells; cell++) {
    const int32_t *nodes = elements->cell_nodes + cell * elements->corners;
    for (int corner = 0; corner < SHAPES[elements->shapes[cell]].corners; corner++)
      append_integer(stream, nodes[elements->shapes[cell] == CELL_PRISM ? wedge_order[corner % 6] : corner]);
  }
  append_integer(stream, 8 * counts.cells);
  for (int64_t cell = 0, end = 0; cell < counts.cells; cell++)
    append_integer(stream, end += SHAPES[elements->shapes[cell]].corners);
  append_integer(stream, counts.cells);
  for (int64_t cell = 0; cell < counts.cells; cell++)
    fputc_unlocked(vtk_types[elements->shapes[cell]], stream);
}

bool vtu_write(FILE *stream, column_reader *reader, failure *why) {
  const field_source *source = &reader->source;
  element_counts counts = count_elements(source);
  open_file(stream, "UnstructuredGrid");
  fputs("<UnstructuredGrid>\n", stream);
  write_time(stream, source->time);
  fprintf(stream, "<Piece NumberOfPoints=\"%" PRId64 "\" NumberOfCells=\"%" PRId64 "\">\n", counts.nodes,
          counts.cells);
  int64_t offset = declare_values(stream, reader);
  fputs("<Points>\n", stream);
  offset = declare_array(stream, "Float64", "points", 3, offset, 24 * counts.nodes);
  fputs("</Points>\n<Cells>\n", stream);
  offset = declare_array(stream, "Int64", "connectivity", 1, offset, 8 * counts.corners);
  offset = declare_array(stream, "Int64", "offsets", 1, offset, 8 * counts.cells);
  declare_array(stream, "UInt8", "types", 1, offset, counts.cells);
  fputs("</Cells>\n</Piece>\n</UnstructuredGrid>\n", stream);
  bool appended = append_values(stream, reader, why);
  if (source->job->elements)
    append_mesh(stream, source->job->elements, counts);
  else
    append_grid(stream, source, counts);
  fputs("\n</AppendedData>\n</VTKFile>\n", stream);
  return appended;
}

static int stem_length(const char *path) { return (int)(strrchr(path, '.') - path); }

file_name frame_name(const char *path, int64_t frame) {
  file_name name;
  TEXT_FORMAT(name.text, "%.*s.%04" PRId64 "%s", stem_length(path), path, frame, path + stem_length(path));
  return name;
}

file_name piece_name(const char *path, int part) {
  file_name name;
  TEXT_FORMAT(name.text, "%.*s.part%d.vti", stem_length(path), path, part);
  return name;
}

static void write_reference(FILE *stream, const char *attribute, const file_name *name) {
  const char *slash = strrchr(name->text, '/');
  fprintf(stream, " %s=\"", attribute);
  xml_write_text(stream, slash ? slash + 1 : name->text);
  fputs("\"/>\n", stream);
}

bool pvti_write(const char *path, const field_source *source, const partition *cut, failure *why) {
  const grid *mesh = &source->job->mesh;
  safe_file file;
  if (!safe_file_open(&file, path, why)) return false;
  open_file(file.stream, "PImageData");
  write_geometry(file.stream, "PImageData GhostLevel=\"0\"", mesh, box_of_extents(mesh->cells));
  fputs("<PCellData>\n", file.stream);
  column_group groups[MOST_FIELDS];
  for (int i = 0, count = column_groups(source, groups); i < count; i++)
    fprintf(file.stream, "<PDataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\"/>\n",
            real_type(source), groups[i].name, components(&groups[i]));
  fputs("</PCellData>\n", file.stream);
  for (int part = 0; part < partition_size(cut); part++) {
    file_name piece = piece_name(path, part);
    fputs("<Piece", file.stream);
    write_extent(file.stream, "Extent", mesh, shown_cells(source->job, partition_box(cut, part)));
    write_reference(file.stream, "Source", &piece);
  }
  fputs("</PImageData>\n</VTKFile>\n", file.stream);
  return safe_file_close(&file, true, why);
}

bool pvd_write(const char *path, const double *times, int64_t frames, failure *why) {
  file_name index;
  TEXT_FORMAT(index.text, "%.*s.pvd", stem_length(path), path);
  safe_file file;
  if (!safe_file_open(&file, index.text, why)) return false;
  open_file(file.stream, "Collection");
  fputs("<Collection>\n", file.stream);
  for (int64_t frame = 0; frame < frames; frame++) {
    file_name name = frame_name(path, frame);
    fprintf(file.stream, "<DataSet timestep=\"%.17g\"", times[frame]);
    write_reference(file.stream, "file", &name);
  }
  fputs("</Collection>\n</VTKFile>\n", file.stream);
  return safe_file_close(&file, true, why);
}
