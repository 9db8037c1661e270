/* The fields of a stretch of cells on the host, in the precision of the run. */
#pragma once

#include "harness/input/setup.h"

#include <string.h>

typedef struct {
  int fields, real_bytes;
  int64_t capacity; /* cells; each field's array has this length */
  char *data;
} cell_block;

static inline cell_block block_for(const setup *job, int64_t cells) {
  return (cell_block){job->fields, job->real_bytes, cells, NULL};
}
static inline int64_t block_bytes(const cell_block *block) {
  return block->fields * block->capacity * block->real_bytes;
}

static inline void *block_at(const cell_block *block, int field, int64_t cell) {
  return block->data + (field * block->capacity + cell) * block->real_bytes;
}

static inline double real_at(const void *address, int real_bytes) {
  return real_bytes == 8 ? *(const double *)address : *(const float *)address;
}

static inline uint64_t bits_at(const void *address, int real_bytes) {
  uint64_t wide;
  uint32_t narrow;
  if (real_bytes == 8)
    memcpy(&wide, address, sizeof wide);
  else
    memcpy(&narrow, address, sizeof narrow);
  return real_bytes == 8 ? wide : narrow;
}

static inline double block_value(const cell_block *block, int field, int64_t cell) {
  return real_at(block_at(block, field, cell), block->real_bytes);
}

static inline void block_get(const cell_block *block, int64_t cell, double values[MOST_FIELDS]) {
  for (int field = 0; field < block->fields; field++) values[field] = block_value(block, field, cell);
}

static inline void block_set(cell_block *block, int64_t cell, const double values[MOST_FIELDS]) {
  for (int field = 0; field < block->fields; field++) {
    if (block->real_bytes == 8)
      *(double *)block_at(block, field, cell) = values[field];
    else
      *(float *)block_at(block, field, cell) = (float)values[field];
  }
}

static inline void block_copy(cell_block *to, int64_t to_cell, const cell_block *from, int64_t from_cell,
                              int64_t count) {
  for (int field = 0; field < to->fields; field++)
    memcpy(block_at(to, field, to_cell), block_at(from, field, from_cell), (size_t)(count * to->real_bytes));
}
