/* The order of a part's cells in a device's memory, their blocks, and the tables that kernels read. */
#pragma once

#include "kernels/workloads/unstructured/table_form.h"
#include "kernels/workloads/unstructured/unstructured_port.h"

/* What a tile of stencils reads, and whether it is the first to. */
typedef struct {
  tile_models models;
  bool has_members, has_weights;
} shared_tile;

/* A place is in the part's numbering, and a spot in the device's. They differ only among the own cells. */
typedef struct {
  const eulermark_unstructured *part;
  int real_bytes;
  bool is_cached; /* else there is one block */
  block_shape shape;
  bool has_side_numbers;
  int32_t *places, *spots; /* of each own spot, and of each own place */
  int32_t *across;         /* as the part's, from spots to spots */
  block_header *blocks;
  int64_t block_count;
  int64_t interior_count; /* the first blocks, which read nothing that comes from another part */
  int64_t shift;          /* spare spots after the own cells, which move all later places up */
  shared_tile *shared;    /* null unless tiles share stencils */
  table_offsets at;
  int64_t table_bytes;
} arrangement;

/* Release it afterwards, on failure too. */
bool arrangement_create(const eulermark_problem *problem, const device_choice *choice, arrangement *order,
                        failure *why);
void arrangement_release(arrangement *order);

static inline int32_t spot_of(const arrangement *order, int64_t place) {
  return place < 0                    ? (int32_t)place
         : place < order->part->cells ? order->spots[place]
                                      : (int32_t)(place + order->shift);
}

/* Fills `table_bytes` of host memory. */
bool tables_fill(const arrangement *order, char *tables, failure *why);

/* Finds `shared`, and how many tiles' worth of each table that leaves. */
bool high_order_share_tiles(arrangement *order, tile_models *stored, failure *why);

/* After `tables_fill`, adds the stencils, and turns the faces' cells into sides. */
void high_order_tables_fill(const arrangement *order, bool has_groups, char *tables);

/* Fills `along` with the units of `each` consecutive cells, in the order of a curve. */
bool order_units(const eulermark_unstructured *part, int64_t each, int32_t *along, failure *why);

/* The rest is for the files that make tables. A survey lists one block's rings, in the order of their
 * numbers. */
typedef struct {
  const arrangement *order;
  block_header *block;
  int32_t *ring, *buckets; /* a bucket holds 1 more than an index into `ring` */
  int bucket_mask;
} block_survey;

bool block_survey_open(block_survey *self, const arrangement *order, failure *why);

/* Counts the rows, places and faces of a block that has its cells. False once it outgrows the shape. */
bool block_survey_take(block_survey *self, block_header *block);

/* The block's number for a spot, which is added to the rings if it is new. */
int32_t block_number_of(block_survey *self, int32_t spot);

/* A block holds a face once, for the first of its own cells that has it. */
static inline bool block_owns_slot(const arrangement *order, const block_header *block, int32_t spot,
                                   int slot) {
  const eulermark_unstructured *part = order->part;
  int32_t other = order->across[(int64_t)spot * part->faces + slot];
  if (other == spot)
    return !(part->back[(int64_t)order->places[spot] * part->faces + slot] & EULERMARK_SECOND_SIDE);
  return other != EULERMARK_NO_FACE && (other < block->first_cell || other > spot);
}

static inline void put_reals(const arrangement *order, char *table, int64_t first, int64_t stride,
                             const double *values, int count) {
  for (int n = 0; n < count; n++) {
    if (order->real_bytes == 8)
      ((double *)table)[first + n * stride] = values[n];
    else
      ((float *)table)[first + n * stride] = (float)values[n];
  }
}

/* A face as a slot of an own cell has it: its places and slots, first side first, and its frame. A ghost has
 * the slot -1. */
typedef struct {
  int64_t places[2], slots[2];
  double frame[4];
  int own; /* which side that cell is */
  bool is_wall;
} face_sides;

face_sides sides_of_slot(const eulermark_unstructured *part, int64_t slot);

static inline int32_t face_code(int64_t face, int outward) { return (int32_t)(4 * face + outward + 1); }
