/* Writes the tables of the hierarchical layout: one pattern, and for each coarse cell what its fine cells do
 * not share. */
#include "kernels/workloads/unstructured/patterns.h"

#include "domain/mesh_internal.h"
#include "domain/mesh_patterns.h"
#include "reference/unstructured/unstructured.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FINE = MOST_REFINEMENT * MOST_REFINEMENT };

typedef struct {
  int n, weighted_faces;
  short faces[PATTERN_FACE_ROWS * 3 * MOST_FINE / 2], cells[6 * MOST_FINE];
  short edge_slots[3 * MOST_REFINEMENT]; /* 3 times the fine cell, plus the slot */
} pattern;

typedef struct {
  arrangement *order;
  pattern_tables *made;
  int lanes;
  pattern shape;
  int32_t *along; /* the coarse cells on a curve */
  bool *is_plain;
  int32_t *lane_cells; /* the coarse cell of each lane of each group, or -1 */
  int32_t *lane_of;    /* the reverse */
} hierarchy;

static int row_across(const pattern *shape, int cell, int slot) {
  return shape->cells[slot * fine_cells(shape->n) + cell];
}

static bool touches_edge(const pattern *shape, int cell) {
  return most_index(row_across(shape, cell, 0),
                    most_index(row_across(shape, cell, 1), row_across(shape, cell, 2))) >=
         fine_cells(shape->n);
}

static void add_pattern_face(pattern *shape, int face, int up, int slot) {
  int down = row_across(shape, up, slot), cells = fine_cells(shape->n);
  const int rows[PATTERN_FACE_ROWS] = {up,
                                       down,
                                       slot,
                                       row_across(shape, up, (slot + 1) % 3),
                                       row_across(shape, up, (slot + 2) % 3),
                                       row_across(shape, down, (slot + 1) % 3),
                                       row_across(shape, down, (slot + 2) % 3)};
  for (int table = 0; table < PATTERN_FACE_ROWS; table++)
    shape->faces[table * inner_faces(shape->n) + face] = (short)rows[table];
  shape->cells[(3 + slot) * cells + up] = shape->cells[(3 + slot) * cells + down] = (short)face;
}

static void make_pattern(int n, pattern *shape) {
  const int cells = fine_cells(n);
  shape->n = n;
  for (int slot = 0; slot < 3; slot++)
    for (int cell = 0; cell < cells; cell++) {
      int across = pattern_across(n, cell, slot), edge = slot * n - 1 - across;
      shape->cells[slot * cells + cell] = (short)(across >= 0 ? across : cells + edge);
      if (across >= 0) continue;
      shape->cells[(3 + slot) * cells + cell] = (short)(inner_faces(n) + edge);
      shape->edge_slots[edge] = (short)(3 * cell + slot);
    }
  for (int weighted = 1, face = 0; weighted >= 0; weighted--) {
    for (int slot = 0; slot < 3; slot++)
      for (int up = 0; up < pattern_ups(n); up++)
        if (row_across(shape, up, slot) < cells && touches_edge(shape, up) == weighted)
          add_pattern_face(shape, face++, up, slot);
    if (weighted) shape->weighted_faces = face;
  }
}

/* Whether a fine cell has the geometry of its coarse cell's first, and away from the edges the pattern's
 * weights. */
static bool follows_pattern(const eulermark_unstructured *part, const pattern *shape, int64_t first,
                            int cell) {
  double sign = cell < pattern_ups(shape->n) ? 1 : -1;
  bool follows = part->volumes[first + cell] == part->volumes[first],
       has_own_weights = !part->weights || touches_edge(shape, cell);
  for (int64_t face = 0, slot = 3 * (first + cell); face < 3; face++, slot++) {
    for (int axis = 0; axis < 2; axis++)
      follows &= part->areas[slot][axis] == sign * part->areas[3 * first + face][axis];
    for (int k = 0; k < 3 && !has_own_weights; k++)
      follows &= part->weights[6 * slot + k] == (k == face ? 0.0f : -1.0f) &&
                 part->weights[6 * slot + 3 + k] == (float)(k == face);
  }
  return follows;
}

static void classify_slice(void *context, slice coarse_cells) {
  hierarchy *work = context;
  const int cells = fine_cells(work->shape.n);
  for (int64_t coarse = coarse_cells.first; coarse < coarse_cells.end; coarse++) {
    work->is_plain[coarse] = true;
    for (int cell = 0; cell < cells; cell++)
      work->is_plain[coarse] &= follows_pattern(work->order->part, &work->shape, coarse * cells, cell);
  }
}

/* Plain cells and the others never share a group. */
static void deal_lanes(hierarchy *work, int64_t coarse_count) {
  const int cells = fine_cells(work->shape.n);
  int64_t lane = 0;
  for (int plain = 0; plain < 2; plain++) {
    for (const int32_t *coarse = work->along; coarse < work->along + coarse_count; coarse++) {
      if (work->is_plain[*coarse] != plain) continue;
      for (int cell = 0; cell < cells; cell++)
        work->order->spots[(int64_t)*coarse * cells + cell] =
            (int32_t)((lane / work->lanes * cells + cell) * work->lanes + lane % work->lanes);
      work->lane_of[*coarse] = (int32_t)lane;
      work->lane_cells[lane++] = *coarse;
    }
    while (lane % work->lanes) work->lane_cells[lane++] = -1;
  }
  work->made->group_count = lane / work->lanes;
  work->order->shift = (lane - coarse_count) * cells;
}

static bool holds_seam(const eulermark_unstructured *part, int64_t slot) {
  return !(part->back[slot] & EULERMARK_SECOND_SIDE) || part->across[slot] >= part->cells;
}

static int32_t *edge_entry(const hierarchy *work, int64_t lane, int edge) {
  const int edges = edge_faces(work->shape.n);
  return (int32_t *)(work->made->tables + work->made->hierarchy.edges) +
         (lane / work->lanes * 2 * edges + edge) * work->lanes + lane % work->lanes;
}

static void put_seam(const hierarchy *work, int64_t slot, int64_t number) {
  const eulermark_unstructured *part = work->order->part;
  const int n = work->shape.n, cells = fine_cells(n);
  face_sides sides = sides_of_slot(part, slot);
  seam_face *seam = (seam_face *)(work->made->tables + work->made->hierarchy.seams) + number;
  *seam = (seam_face){.is_wall = sides.is_wall};
  put_reals(work->order, work->made->tables + work->made->hierarchy.seam_frames, 3 * number, 1, sides.frame,
            3);
  for (int side = 0; side < 2; side++) {
    int64_t place = sides.places[side];
    bool has_slopes = part->weights && sides.slots[side] >= 0;
    for (int k = 0; k < 4; k++)
      seam->spots[side][k] =
          spot_of(work->order, has_slopes && k > 0 ? part->across[3 * place + k - 1] : place);
    if (has_slopes)
      memcpy(seam->weights[side], part->weights + 6 * sides.slots[side], sizeof seam->weights[side]);
    if (place >= part->cells) continue;
    int edge = row_across(&work->shape, (int)(place % cells), (int)(sides.slots[side] % 3)) - cells;
    *edge_entry(work, work->lane_of[place / cells], edge) = spot_of(work->order, sides.places[!side]);
    *edge_entry(work, work->lane_of[place / cells], edge_faces(n) + edge) = face_code(number, side ? -1 : 1);
  }
}

/* With no tables yet it only counts. */
static int64_t list_seams(const hierarchy *work) {
  const int n = work->shape.n;
  int64_t count = 0;
  for (int64_t lane = 0; lane < work->made->group_count * work->lanes; lane++)
    for (int edge = 0; edge < edge_faces(n) && work->lane_cells[lane] >= 0; edge++) {
      int64_t slot = 3L * work->lane_cells[lane] * fine_cells(n) + work->shape.edge_slots[edge];
      if (!holds_seam(work->order->part, slot)) continue;
      if (work->made->tables) put_seam(work, slot, count);
      count++;
    }
  return count;
}

static int weighted_in(const hierarchy *work, bool is_plain) {
  return !work->order->part->weights ? 0 : is_plain ? work->shape.weighted_faces : inner_faces(work->shape.n);
}

/* The group after this one starts where it ends. */
static lane_group next_group(const hierarchy *work, lane_group before) {
  const int n = work->shape.n;
  return (lane_group){
      0, 0, before.first_real + 3L * work->lanes * (before.is_plain ? 3 + 1 : inner_faces(n) + fine_cells(n)),
      before.first_weight + (int64_t)SIDE_WEIGHTS * weighted_sides(before.is_plain) * work->lanes *
                                weighted_in(work, before.is_plain)};
}

static void fill_lane(const hierarchy *work, lane_group group, int lane, int64_t first) {
  const eulermark_unstructured *part = work->order->part;
  const int faces = inner_faces(work->shape.n), frames = group.is_plain ? 3 : faces;
  const short *table = work->shape.faces;
  char *reals = work->made->tables + work->made->hierarchy.reals;
  float *weights = (float *)(work->made->tables + work->made->hierarchy.weights) + group.first_weight + lane;
  double values[4];
  for (int item = 0; item < frames + (group.is_plain ? 1 : fine_cells(work->shape.n)); item++) {
    if (item < frames)
      unstructured_frame(
          part, group.is_plain ? 3 * first + item : 3 * (first + table[item]) + table[2 * faces + item],
          values);
    else
      unstructured_size(part, first + item - frames, values);
    put_reals(work->order, reals, group.first_real + 3L * item * work->lanes + lane, work->lanes, values, 3);
  }
  for (int face = 0; face < weighted_in(work, group.is_plain); face++)
    for (int k = 0; k < SIDE_WEIGHTS * weighted_sides(group.is_plain); k++, weights += work->lanes)
      *weights =
          part->weights[6 * (3 * (first + table[k / 6 * faces + face]) + table[2 * faces + face]) + k % 6];
}

/* With no tables yet it only finds where they end. A spare lane keeps zeros, and its cells are never read. */
static lane_group list_groups(const hierarchy *work) {
  lane_group group = {0};
  for (int64_t number = 0; number < work->made->group_count; number++, group = next_group(work, group)) {
    const int32_t *coarse = work->lane_cells + number * work->lanes;
    group.is_plain = work->is_plain[*coarse];
    if (!work->made->tables) continue;
    for (; group.lanes < work->lanes && coarse[group.lanes] >= 0; group.lanes++)
      fill_lane(work, group, group.lanes, (int64_t)coarse[group.lanes] * fine_cells(work->shape.n));
    ((lane_group *)(work->made->tables + work->made->hierarchy.groups))[number] = group;
  }
  return group;
}

static bool make_tables(hierarchy *work, failure *why) {
  pattern_tables *made = work->made;
  hierarchy_offsets *at = &made->hierarchy;
  const int n = work->shape.n, real_bytes = work->order->real_bytes;
  lane_group end = list_groups(work);
  made->flux_count = made->seam_count = list_seams(work);
  *at = (hierarchy_offsets){.refinement = n, .weighted_faces = work->shape.weighted_faces};
  at->pattern_faces = reserve_table(made, (int64_t)PATTERN_FACE_ROWS * inner_faces(n), sizeof(short));
  at->pattern_cells = reserve_table(made, 6L * fine_cells(n), sizeof(short));
  at->groups = reserve_table(made, made->group_count, sizeof(lane_group));
  at->edges = reserve_table(made, made->group_count * work->lanes * 2 * edge_faces(n), sizeof(int32_t));
  at->reals = reserve_table(made, end.first_real, real_bytes);
  at->weights = reserve_table(made, end.first_weight, sizeof(float));
  at->seams = reserve_table(made, made->seam_count, sizeof(seam_face));
  at->seam_frames = reserve_table(made, 3 * made->seam_count, real_bytes);
  if (!ALLOCATE(made->tables, made->table_bytes, why)) return false;
  memset(made->tables, 0, (size_t)made->table_bytes);
  memcpy(made->tables + at->pattern_faces, work->shape.faces,
         sizeof(short) * PATTERN_FACE_ROWS * inner_faces(n));
  memcpy(made->tables + at->pattern_cells, work->shape.cells, sizeof(short) * 6 * fine_cells(n));
  list_groups(work);
  list_seams(work);
  return true;
}

bool hierarchy_arrange(arrangement *order, int lanes, pattern_tables *made, failure *why) {
  const eulermark_unstructured *part = order->part;
  const int64_t cells = fine_cells(part->refinement), coarse_count = part->cells / cells;
  hierarchy work = {order, made, lanes, .along = NULL};
  make_pattern(part->refinement, &work.shape);
  bool arranged = ALLOCATE(order->spots, part->cells, why) && ALLOCATE(work.along, coarse_count, why) &&
                  ALLOCATE(work.is_plain, coarse_count, why) &&
                  ALLOCATE(work.lane_cells, coarse_count + 2L * lanes, why) &&
                  ALLOCATE(work.lane_of, coarse_count, why) && order_units(part, cells, work.along, why);
  if (arranged) {
    each_slice(coarse_count, LEAST_SLICE / cells + 1, classify_slice, &work);
    deal_lanes(&work, coarse_count);
    arranged = make_tables(&work, why);
  }
  free(work.along);
  free(work.is_plain);
  free(work.lane_cells);
  free(work.lane_of);
  return arranged;
}

int hierarchy_lanes(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_unstructured *part = problem->details;
  const int n = part->refinement;
  int64_t lane_bytes = (int64_t)(fine_cells(n) + inner_faces(n) + 2 * edge_faces(n)) * problem->field_count *
                       problem->real_bytes;
  int lanes = choice->info.has_groups
                  ? (int)least_index(choice->group[1] ? 1 << (31 - __builtin_clz(choice->group[1])) : 64,
                                     hierarchy_items(choice))
                  : CPU_GROUP_LANES;
  while (choice->info.has_groups && lanes * lane_bytes > choice->info.local_bytes) lanes /= 2;
  return lanes;
}
