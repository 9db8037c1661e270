/* A header, then a row for each cell or node, with enough digits to give back every bit. */
#include "harness/output/field_file.h"

#include "support/host.h"

#include <stdlib.h>

enum { REMEMBERED = 1 << 13 };

typedef struct {
  uint64_t bits;
  int length;
  char text[28];
} printed_number;

/* Printing a number costs far more than solving for it, and coordinates and quiet regions repeat. */
static char *append_number(char *end, printed_number *memory, double value, bool single) {
  if (single) value = (float)value;
  uint64_t bits = bits_at(&value, sizeof value);
  printed_number *slot = &memory[bits * 0x9e3779b97f4a7c15U >> 51];
  if (slot->length == 0 || slot->bits != bits) {
    slot->bits = bits;
    slot->length = strfromd(slot->text, sizeof slot->text, "%.17g", value);
  }
  memcpy(end, slot->text, sizeof slot->text);
  end[slot->length] = ',';
  return end + slot->length + 1;
}

static void write_header(FILE *stream, const column_reader *reader) {
  for (int axis = 0; axis < reader->source.job->flow.dimensions; axis++)
    fprintf(stream, "%s%c", axis ? "," : "", 'x' + axis);
  for (const column_group *group = reader->groups; group < reader->groups + reader->group_count; group++)
    for (int axis = 0; axis < group->count; axis++)
      fprintf(stream, group->is_vector ? ",%s_%c" : ",%s", group->name, 'x' + axis);
  fputc('\n', stream);
}

static double coordinate(const setup *job, const int64_t cell[3], int axis) {
  if (!job->elements) return grid_centre(&job->mesh, axis, cell[axis]);
  return (values_are_on_nodes(job) ? job->elements->nodes : job->elements->centres)[cell[0]][axis];
}

bool csv_write(FILE *stream, column_reader *reader, failure *why) {
  const setup *job = reader->source.job;
  printed_number *coordinates = calloc(2L * REMEMBERED, sizeof *coordinates);
  if (!coordinates) return FAIL(why, FAILURE_INPUT, "out of memory");
  printed_number *values = coordinates + REMEMBERED;
  write_header(stream, reader);
  while (!ferror(stream) && columns_next(reader, why))
    for (row_run run = {0}; box_next_run(reader->source.cells, reader->first, reader->count, &run);)
      for (int64_t i = 0; i < run.length; i++) {
        const int64_t cell[3] = {run.cell[0] + i, run.cell[1], run.cell[2]};
        char line[(3 + MOST_FIELDS) * sizeof values->text], *end = line;
        double columns[MOST_FIELDS];
        columns_at(reader, run.done + i, columns);
        for (int axis = 0; axis < 3 && axis < job->flow.dimensions; axis++)
          end = append_number(end, coordinates, coordinate(job, cell, axis), false);
        for (int column = 0; column < reader->columns; column++)
          end = append_number(end, values, columns[column], job->real_bytes == 4);
        end[-1] = '\n';
        fwrite_unlocked(line, 1, (size_t)(end - line), stream);
      }
  free(coordinates);
  return !why->kind;
}
