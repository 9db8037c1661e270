/* Writes a field on a box of a grid, or on a mesh, in the format that the file's extension names. */
#pragma once

#include "harness/input/cell_block.h"

#include <stdio.h>

enum { FIELD_BLOCK_CELLS = 1 << 16 };

typedef struct field_source {
  const setup *job;
  box cells; /* of the setup's points; on a mesh all of them, by id */
  double time;
  bool is_difference; /* written as it is; a state is written as the setup's quantities */
  /* Gives `count` cells, at most FIELD_BLOCK_CELLS, from the `first` of the box. */
  bool (*read)(const struct field_source *self, int64_t first, int64_t count, cell_block *block,
               failure *why);
  void *context;
} field_source;

/* Checks the extension, and that the file could be written. */
bool field_file_check(const char *path, bool allow_pieces, failure *why);

/* Checks that the format can hold this setup's points. */
bool field_file_suits(const char *path, const setup *job, failure *why);

bool field_file_write(const char *path, const field_source *source, failure *why);

/* The rest is for the writers. Of a staggered grid's points they show those that are cells. */
box shown_cells(const setup *job, box points);

static inline bool values_are_on_nodes(const setup *job) {
  return job->elements && job->field_table[0].location == EULERMARK_NODE;
}

/* A column is a scalar quantity, or one component of a vector. */
typedef struct {
  char name[64];
  bool is_vector;
  int first, count; /* columns */
} column_group;

/* Returns how many there are. */
int column_groups(const field_source *source, column_group groups[MOST_FIELDS]);

typedef struct {
  field_source source; /* cut to the cells shown */
  column_group groups[MOST_FIELDS];
  int group_count, columns;
  cell_block block;
  int64_t first, count; /* in the block */
} column_reader;

/* Close it on failure too. */
bool columns_open(column_reader *reader, const field_source *source, failure *why);
void columns_close(column_reader *reader);

bool columns_read(column_reader *reader, int64_t first, int64_t count, failure *why);

/* Reads the next block; false at the end, or with an error in `why`. */
bool columns_next(column_reader *reader, failure *why);

/* Of the `index`th cell of the block. */
void columns_at(const column_reader *reader, int64_t index, double columns[MOST_FIELDS]);

bool csv_write(FILE *stream, column_reader *reader, failure *why);
bool vti_write(FILE *stream, column_reader *reader, failure *why);
bool vtu_write(FILE *stream, column_reader *reader, failure *why);
bool picture_write(FILE *stream, column_reader *reader, failure *why);
