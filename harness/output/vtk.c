/* VTK's XML formats, with the arrays appended as raw bytes. */
#include "harness/output/vtk.h"

#include "harness/output/xml.h"
#include "support/text.h"

#include <inttypes.h>

enum { QUANTITIES = 3 };

static int components(int quantity) { return quantity == 1 ? 3 : 1; }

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

static int64_t quantity_bytes(const field_source *source, int quantity) {
  return box_size(source->cells) * components(quantity) * source->job->real_bytes;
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

static int64_t declare_cell_data(FILE *stream, const field_source *source) {
  int64_t offset = 0;
  fprintf(stream, "<CellData Scalars=\"%s\" Vectors=\"%s\">\n", quantity_name(source, 0),
          quantity_name(source, 1));
  for (int quantity = 0; quantity < QUANTITIES; quantity++)
    offset = declare_array(stream, real_type(source), quantity_name(source, quantity), components(quantity),
                           offset, quantity_bytes(source, quantity));
  fputs("</CellData>\n", stream);
  return offset;
}

static void append_integer(FILE *stream, int64_t value) { fwrite_unlocked(&value, sizeof value, 1, stream); }

static void append_block(FILE *stream, const column_reader *reader, int quantity) {
  const setup *job = reader->source->job;
  union {
    double fp64[3 * 1024];
    float fp32[3 * 1024];
  } chunk;
  int used = 0, first = quantity == 2 ? job->fields - 1 : quantity;
  for (int64_t i = 0; i < reader->count; i++) {
    for (int c = 0; c < components(quantity); c++, used++) {
      double value = c < job->mesh.dimensions ? reader->cells[i][first + c] : 0;
      if (job->real_bytes == 8)
        chunk.fp64[used] = value;
      else
        chunk.fp32[used] = (float)value;
    }
    if (used < COUNT_OF(chunk.fp64) && i + 1 < reader->count) continue;
    fwrite(&chunk, (size_t)job->real_bytes, (size_t)used, stream);
    used = 0;
  }
}

/* Each block goes to its place in all three arrays, so the field is read once. */
static bool append_cell_data(FILE *stream, column_reader *reader, failure *why) {
  fputs("<AppendedData encoding=\"raw\">\n_", stream);
  off_t ends[QUANTITIES] = {ftello(stream)};
  for (int quantity = 1; quantity < QUANTITIES; quantity++)
    ends[quantity] =
        ends[quantity - 1] + (off_t)sizeof(uint64_t) + quantity_bytes(reader->source, quantity - 1);
  if (ends[0] < 0) return FAIL(why, FAILURE_INPUT, "a VTK file cannot be written to a pipe");
  while (!ferror(stream) && columns_next(reader, why))
    for (int quantity = 0; quantity < QUANTITIES && fseeko(stream, ends[quantity], SEEK_SET) == 0;
         quantity++) {
      if (reader->first == 0) append_integer(stream, quantity_bytes(reader->source, quantity));
      append_block(stream, reader, quantity);
      ends[quantity] = ftello(stream);
    }
  return !why->kind;
}

bool vti_write(FILE *stream, column_reader *reader, failure *why) {
  const field_source *source = reader->source;
  open_file(stream, "ImageData");
  write_geometry(stream, "ImageData", &source->job->mesh, source->cells);
  write_time(stream, source->time);
  fputs("<Piece", stream);
  write_extent(stream, "Extent", &source->job->mesh, source->cells);
  fputs(">\n", stream);
  declare_cell_data(stream, source);
  fputs("</Piece>\n</ImageData>\n", stream);
  bool appended = append_cell_data(stream, reader, why);
  fputs("\n</AppendedData>\n</VTKFile>\n", stream);
  return appended;
}

static void append_mesh(FILE *stream, const grid *mesh, box cells, box points) {
  static const int corner_order[8] = {0, 1, 3, 2,
                                      4, 5, 7, 6}; /* bits are x, y and z; VTK goes around each face */
  static const uint8_t line_quad_hexahedron[3] = {3, 9, 12};
  int64_t count = box_size(cells), corners = 1 << mesh->dimensions;
  append_integer(stream, 24 * box_size(points));
  EACH_CELL (i, j, k, points) {
    const double place[3] = {mesh->lower[0] + (double)i * mesh->spacing[0],
                             mesh->lower[1] + (double)j * mesh->spacing[1],
                             mesh->lower[2] + (double)k * mesh->spacing[2]};
    fwrite_unlocked(place, sizeof place, 1, stream);
  }
  append_integer(stream, 8 * count * corners);
  EACH_CELL (i, j, k, cells)
    for (const int *bits = corner_order; bits < corner_order + corners; bits++)
      append_integer(stream, box_index(points, (const int64_t[]){i + (*bits & 1), j + (*bits >> 1 & 1),
                                                                 k + (*bits >> 2)}));
  append_integer(stream, 8 * count);
  for (int64_t cell = 1; cell <= count; cell++) append_integer(stream, cell * corners);
  append_integer(stream, count);
  for (int64_t cell = 0; cell < count; cell++)
    fputc_unlocked(line_quad_hexahedron[mesh->dimensions - 1], stream);
}

bool vtu_write(FILE *stream, column_reader *reader, failure *why) {
  const field_source *source = reader->source;
  const grid *mesh = &source->job->mesh;
  box points = source->cells;
  for (int axis = 0; axis < mesh->dimensions; axis++) points.upper[axis]++;
  int64_t count = box_size(source->cells);
  open_file(stream, "UnstructuredGrid");
  fputs("<UnstructuredGrid>\n", stream);
  write_time(stream, source->time);
  fprintf(stream, "<Piece NumberOfPoints=\"%" PRId64 "\" NumberOfCells=\"%" PRId64 "\">\n", box_size(points),
          count);
  int64_t offset = declare_cell_data(stream, source);
  fputs("<Points>\n", stream);
  offset = declare_array(stream, "Float64", "points", 3, offset, 24 * box_size(points));
  fputs("</Points>\n<Cells>\n", stream);
  offset = declare_array(stream, "Int64", "connectivity", 1, offset, (8 * count) << mesh->dimensions);
  offset = declare_array(stream, "Int64", "offsets", 1, offset, 8 * count);
  declare_array(stream, "UInt8", "types", 1, offset, count);
  fputs("</Cells>\n</Piece>\n</UnstructuredGrid>\n", stream);
  bool appended = append_cell_data(stream, reader, why);
  append_mesh(stream, mesh, source->cells, points);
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
  for (int quantity = 0; quantity < QUANTITIES; quantity++)
    fprintf(file.stream, "<PDataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\"/>\n",
            real_type(source), quantity_name(source, quantity), components(quantity));
  fputs("</PCellData>\n", file.stream);
  for (int part = 0; part < partition_size(cut); part++) {
    file_name piece = piece_name(path, part);
    fputs("<Piece", file.stream);
    write_extent(file.stream, "Extent", mesh, partition_box(cut, part));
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
