#include "harness/output/field_file.h"

#include "harness/workloads/workload.h"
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

bool field_file_suits(const char *path, const setup *job, failure *why) {
  return !job->elements || !(text_has_suffix(path, ".vti") || text_has_suffix(path, ".pvti")) ||
         FAIL(why, FAILURE_INPUT, "cannot write %s: that format holds grids only; a mesh goes in a .vtu",
              path);
}

bool field_file_write(const char *path, const field_source *source, failure *why) {
  column_reader reader;
  int format;
  safe_file file;
  bool written = columns_open(&reader, source, why) && find_format(path, &format, why) &&
                 field_file_suits(path, source->job, why) && safe_file_open(&file, path, why);
  if (written) why->kind = FAILURE_NONE;
  written = written && safe_file_close(&file, FORMATS[format].write(file.stream, &reader, why), why);
  columns_close(&reader);
  return written;
}

box shown_cells(const setup *job, box points) {
  return job->elements ? points : box_intersection(points, box_of_extents(job->mesh.cells));
}

/* Fields such as momentum_x and momentum_y make one vector. */
static column_group group_of_fields(const setup *job, int first) {
  const char *name = job->field_table[first].name;
  int dimensions = job->flow.dimensions, stem = (int)strlen(name) - 2;
  column_group group = {.is_vector = stem > 0 && first + dimensions <= job->fields, .first = first};
  for (int axis = 0; axis < dimensions && group.is_vector; axis++) {
    TEXT_FORMAT(group.name, "%.*s_%c", stem, name, 'x' + axis);
    group.is_vector = strcmp(group.name, job->field_table[first + axis].name) == 0;
  }
  TEXT_FORMAT(group.name, "%.*s", group.is_vector ? stem : stem + 2, name);
  return group;
}

int column_groups(const field_source *source, column_group groups[MOST_FIELDS]) {
  const setup *job = source->job;
  int count = 0;
  for (int column = 0;
       source->is_difference ? column < job->fields : column < MOST_FIELDS && job->quantities[count].name;
       column += groups[count++].count) {
    if (source->is_difference) {
      groups[count] = group_of_fields(job, column);
    } else {
      groups[count] = (column_group){.is_vector = job->quantities[count].is_vector, .first = column};
      TEXT_FORMAT(groups[count].name, "%s", job->quantities[count].name);
    }
    groups[count].count = groups[count].is_vector ? job->flow.dimensions : 1;
  }
  return count;
}

bool columns_open(column_reader *reader, const field_source *source, failure *why) {
  *reader = (column_reader){*source, .first = 0};
  reader->source.cells = shown_cells(source->job, source->cells);
  reader->group_count = column_groups(source, reader->groups);
  for (int i = 0; i < reader->group_count; i++) reader->columns += reader->groups[i].count;
  reader->block = block_for(source->job, least_index(box_size(reader->source.cells), FIELD_BLOCK_CELLS));
  if (reader->block.capacity == 0 || reader->columns == 0)
    return FAIL(why, FAILURE_INPUT, "%s has no field to show", source->job->flow.name);
  reader->block.data = host_allocate(block_bytes(&reader->block), why);
  return reader->block.data;
}

void columns_close(column_reader *reader) { free(reader->block.data); }

bool columns_read(column_reader *reader, int64_t first, int64_t count, failure *why) {
  reader->first = first;
  reader->count = count;
  return reader->source.read(&reader->source, first, count, &reader->block, why);
}

bool columns_next(column_reader *reader, failure *why) {
  int64_t first = reader->first + reader->count,
          count = least_index(box_size(reader->source.cells) - first, reader->block.capacity);
  return count > 0 && columns_read(reader, first, count, why);
}

void columns_at(const column_reader *reader, int64_t index, double columns[MOST_FIELDS]) {
  const setup *job = reader->source.job;
  block_get(&reader->block, index, columns);
  if (!reader->source.is_difference && job->kind->present) job->kind->present(job, columns);
}
