/* Writes a field on a box of a grid, in the format that the file's extension names. */
#pragma once

#include "harness/input/cell_block.h"

#include <stdio.h>

enum { FIELD_BLOCK_CELLS = 1 << 16 };

typedef struct field_source {
  const setup *job;
  box cells;
  double time;
  bool is_difference; /* written as it is; a state is written as primitive variables */
  /* Gives `count` cells, at most FIELD_BLOCK_CELLS, from the `first` of the box. */
  bool (*read)(const struct field_source *self, int64_t first, int64_t count, cell_block *block,
               failure *why);
  void *context;
} field_source;

/* Checks the extension, and that the file could be written. */
bool field_file_check(const char *path, bool allow_pieces, failure *why);
bool field_file_write(const char *path, const field_source *source, failure *why);

/* A source whose context is a block that holds all its cells. */
bool read_from_block(const field_source *self, int64_t first, int64_t count, cell_block *block, failure *why);

/* The rest is for the writers. A column is density, a velocity for each axis, or pressure. */
typedef struct {
  const field_source *source;
  cell_block block;
  int64_t first, count;
  double (*cells)[MOST_FIELDS];
} column_reader;

bool columns_read(column_reader *reader, int64_t first, int64_t count, failure *why);

/* Reads the next block; false at the end, or with an error in `why`. */
bool columns_next(column_reader *reader, failure *why);

/* The three quantities are a scalar, a vector and a scalar. */
const char *quantity_name(const field_source *source, int quantity);

bool csv_write(FILE *stream, column_reader *reader, failure *why);
bool vti_write(FILE *stream, column_reader *reader, failure *why);
bool vtu_write(FILE *stream, column_reader *reader, failure *why);
bool picture_write(FILE *stream, column_reader *reader, failure *why);
