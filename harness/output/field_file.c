#include "harness/output/field_file.h"

#include "support/host.h"
#include "support/safe_file.h"

#include <stdlib.h>

static const struct {
  const char *extension;
  bool (*write)(FILE *stream, column_reader *reader, failure *why);
} FORMATS[] = {
    {".csv", csv_write},
    {".vti", vti_write},
    {".vtu", vtu_write},
#ifdef HAVE_PNG
    {".png", picture_write},
#endif
};

static bool find_format(const char *path, int *format, failure *why) {
  for (*format = 0; *format < COUNT_OF(FORMATS); ++*format)
    if (text_has_suffix(path, FORMATS[*format].extension)) return true;
  if (text_has_suffix(path, ".png"))
    return FAIL(why, FAILURE_INPUT, "cannot write %s: this build has no libpng", path);
  return FAIL(why, FAILURE_INPUT, "cannot write %s: the extension must be .csv, .vti, .pvti, .vtu or .png",
              path);
}

bool field_file_check(const char *path, bool allow_pieces, failure *why) {
  int format;
  return ((allow_pieces && text_has_suffix(path, ".pvti")) || find_format(path, &format, why)) &&
         safe_file_check(path, why);
}

bool field_file_write(const char *path, const field_source *source, failure *why) {
  column_reader reader = {
      .source = source,
      .block = block_for(source->job, least_index(box_size(source->cells), FIELD_BLOCK_CELLS))};
  reader.block.data = host_allocate(block_bytes(&reader.block), why);
  reader.cells = host_allocate(reader.block.capacity * (int64_t)sizeof *reader.cells, why);
  int format;
  safe_file file;
  bool written = reader.block.data && reader.cells && find_format(path, &format, why) &&
                 safe_file_open(&file, path, why);
  if (written) why->kind = FAILURE_NONE;
  written = written && safe_file_close(&file, FORMATS[format].write(file.stream, &reader, why), why);
  free(reader.block.data);
  free(reader.cells);
  return written;
}

bool read_from_block(const field_source *self, int64_t first, int64_t count, cell_block *block,
                     failure *why) {
  block_copy(block, 0, self->context, first, count);
  return true;
}

bool columns_read(column_reader *reader, int64_t first, int64_t count, failure *why) {
  const setup *job = reader->source->job;
  if (!reader->source->read(reader->source, first, count, &reader->block, why)) return false;
  reader->first = first;
  reader->count = count;
  for (int64_t i = 0; i < count; i++) {
    double *columns = reader->cells[i];
    block_get(&reader->block, i, columns);
    if (reader->source->is_difference) continue;
    gas_state w = gas_from_conserved(columns, job->mesh.dimensions, job->flow.gamma);
    memcpy(columns + 1, w.velocity, job->mesh.dimensions * sizeof(double));
    columns[job->fields - 1] = w.pressure;
  }
  return true;
}

bool columns_next(column_reader *reader, failure *why) {
  int64_t first = reader->first + reader->count,
          count = least_index(box_size(reader->source->cells) - first, reader->block.capacity);
  return count > 0 && columns_read(reader, first, count, why);
}

const char *quantity_name(const field_source *source, int quantity) {
  static const char *const names[2][3] = {{"density", "velocity", "pressure"},
                                          {"density", "momentum", "energy"}};
  return names[source->is_difference][quantity];
}
