#include "harness/output/gather.h"

#include "support/host.h"

#include <stdlib.h>

static bool read_own_ids(instance *part, int64_t first, int64_t count, cell_block *block, failure *why) {
  int64_t end = instance_find(part, first + count);
  for (int64_t place = instance_find(part, first), offset, length; place < end; place += length) {
    length = end - place;
    if (!instance_view(part, (const int64_t[3]){place}, &offset, &length, why)) return false;
    for (int64_t i = 0; i < length; i++)
      block_copy(block, part->ids[place + i] - first, &part->block, offset + i, 1);
  }
  return true;
}

/* Copies those of the cells wanted that this part owns. Rows that follow one another both in the part and in
 * the block are read at once. */
static bool read_own_cells(const field_source *source, int64_t first, int64_t count, cell_block *block,
                           failure *why) {
  instance *part = source->context;
  if (part->ids) return read_own_ids(part, first, count, block, why);
  int64_t from = 0, to = 0, length = 0;
  for (row_run run = {0}; box_next_run(source->cells, first, count, &run);) {
    box row = box_intersection(box_widened(box_around(run.cell, 0, 0), 0, 0, run.length - 1), part->cells);
    if (box_size(row) == 0) continue;
    int64_t row_from = box_index(part->cells, row.lower), row_to = run.done + row.lower[0] - run.cell[0];
    if (row_from != from + length || row_to != to + length) {
      if (length > 0 && !instance_read_into(part, from, length, block, to, why)) return false;
      from = row_from;
      to = row_to;
      length = 0;
    }
    length += box_size(row);
  }
  return length == 0 || instance_read_into(part, from, length, block, to, why);
}

field_source source_of_part(instance *part) {
  return (field_source){part->job, part->cells, instance_time(part), false, read_own_cells, part};
}

typedef struct {
  field_source own; /* the whole box, of which it reads this part's cells */
  cell_block shared;
} gathering;

/* The first member asks for some cells, or with a count of 0 for no more, and all fill in theirs. */
static bool gather(gathering *self, int64_t request[2], failure *why) {
  member *team_member = ((instance *)self->own.context)->member;
  if (!team_merge(team_member, request, 2 * sizeof *request, merge_bits) || request[1] == 0)
    return team_agree(team_member, true, why);
  self->shared.capacity = request[1];
  memset(self->shared.data, 0, (size_t)block_bytes(&self->shared));
  return team_agree(team_member, read_own_cells(&self->own, request[0], request[1], &self->shared, why),
                    why) &&
         team_merge(team_member, self->shared.data, (size_t)block_bytes(&self->shared), merge_bits);
}

static bool read_from_team(const field_source *whole, int64_t first, int64_t count, cell_block *block,
                           failure *why) {
  gathering *self = whole->context;
  bool gathered = gather(self, (int64_t[]){first, count}, why);
  if (gathered)
    block_copy(block, 0, &self->shared, 0, count);
  else
    team_abandon(((instance *)self->own.context)->member, why);
  return gathered;
}

bool gather_for(instance *part, field_use *use, void *context, failure *why) {
  member *team_member = part->member;
  gathering self = {source_of_part(part), block_for(part->job, FIELD_BLOCK_CELLS)};
  if (team_member->parts == 1) return use(&self.own, context, why);
  self.own.cells = shown_cells(part->job, box_of_extents(part->job->points.cells));
  self.shared.data = host_allocate(block_bytes(&self.shared), why);
  bool used = team_agree(team_member, self.shared.data, why) && self.shared.data;
  if (used && team_member->part == 0) {
    failure unused;
    used = use(&(field_source){part->job, self.own.cells, self.own.time, false, read_from_team, &self},
               context, why);
    gather(&self, (int64_t[]){0, 0}, &unused);
  }
  for (bool more = team_member->part != 0; used && more;) {
    int64_t request[2] = {0, 0};
    used = gather(&self, request, why);
    more = request[1] > 0;
  }
  free(self.shared.data);
  return team_agree(team_member, used, why);
}
