#include "harness/output/series.h"

#include "harness/output/vtk.h"
#include "support/host.h"

#include <stdlib.h>

static bool in_pieces(const char *path) { return text_has_suffix(path, ".pvti"); }

/* Whether a part can write its share of a file with no word from the others. */
static bool needs_no_gathering(const series *self, const char *path) {
  return self->source->member->parts == 1 || in_pieces(path);
}

static file_name current_name(const series *self, const char *path) {
  file_name name;
  TEXT_FORMAT(name.text, "%s", path);
  return self->request->every > 0 ? frame_name(path, self->frames - 1) : name;
}

/* Copies those of the cells wanted that this part owns. */
static bool read_from_instance(const field_source *source, int64_t first, int64_t count, cell_block *block,
                               failure *why) {
  instance *part = source->context;
  for (row_run run = {0}; box_next_run(source->cells, first, count, &run);) {
    box row = box_intersection(box_widened(box_around(run.cell, 0, 0), 0, 0, run.length - 1), part->cells);
    for (int64_t offset, length; box_size(row) > 0; row.lower[0] += length) {
      length = box_extent(row, 0);
      if (!instance_view(part, row.lower, &offset, &length, why)) return false;
      block_copy(block, run.done + row.lower[0] - run.cell[0], &part->block, offset, length);
    }
  }
  return true;
}

static bool write_own_files(const series *self, field_source source, failure *why) {
  const member *team_member = self->source->member;
  for (int i = 0; i < self->request->count; i++) {
    file_name name = current_name(self, self->request->paths[i]);
    if (!needs_no_gathering(self, name.text)) continue;
    if (in_pieces(name.text) && team_member->part == 0 && !pvti_write(name.text, &source, self->cut, why))
      return false;
    if (in_pieces(name.text)) name = piece_name(name.text, team_member->part);
    if (!field_file_write(name.text, &source, why)) return false;
  }
  return true;
}

static field_source own_source(const series *self) {
  return (field_source){self->source->job,  self->source->cells, self->times[self->frames - 1], false,
                        read_from_instance, self->source};
}

static void *write_snapshot(void *context) {
  series *self = context;
  field_source source = own_source(self);
  source.read = read_from_block;
  source.context = &self->snapshot;
  if (write_own_files(self, source, &self->writer_error)) self->writer_error.kind = FAILURE_NONE;
  return NULL;
}

static bool wait_for_writer(series *self, failure *why) {
  if (self->writing) pthread_join(self->writer, NULL);
  self->writing = false;
  if (self->writer_error.kind) *why = self->writer_error;
  return !self->writer_error.kind;
}

static bool start_own_files(series *self, failure *why) {
  field_source source = own_source(self);
  if (instance_is_done(self->source)) return write_own_files(self, source, why);
  if (!self->snapshot.data) {
    self->snapshot = block_for(source.job, box_size(source.cells));
    if (!(self->snapshot.data = host_allocate(block_bytes(&self->snapshot), why))) return false;
  }
  if (!instance_copy_state(self->source, &self->snapshot, why)) return false;
  self->writing = pthread_create(&self->writer, NULL, write_snapshot, self) == 0;
  return self->writing || FAIL(why, FAILURE_INPUT, "cannot start a thread to write the output");
}

/* The first member asks for a block of the grid, or with a count of 0 for no more, and all fill in their
 * cells. */
static bool gather(const field_source *whole, int64_t request[2], cell_block *block, failure *why) {
  member *team_member = ((instance *)whole->context)->member;
  if (!team_merge(team_member, request, 2 * sizeof *request, merge_bits) || request[1] == 0)
    return team_agree(team_member, true, why);
  memset(block->data, 0, (size_t)block_bytes(block));
  return team_agree(team_member, read_from_instance(whole, request[0], request[1], block, why), why) &&
         team_merge(team_member, block->data, (size_t)block_bytes(block), merge_bits);
}

static bool read_from_team(const field_source *whole, int64_t first, int64_t count, cell_block *block,
                           failure *why) {
  if (gather(whole, (int64_t[]){first, count}, block, why)) return true;
  team_abandon(((instance *)whole->context)->member, why);
  return false;
}

/* One member writes the file, a block at a time, so that none holds the whole field. */
static bool write_gathered(series *self, const char *path, failure *why) {
  member *team_member = self->source->member;
  field_source whole = own_source(self);
  whole.cells = box_of_extents(whole.job->mesh.cells);
  whole.read = read_from_team;
  cell_block block = block_for(whole.job, least_index(box_size(whole.cells), FIELD_BLOCK_CELLS));
  block.data = host_allocate(block_bytes(&block), why);
  bool written = team_agree(team_member, block.data, why) && block.data;
  if (written && team_member->part == 0) {
    failure unused;
    written = field_file_write(path, &whole, why);
    gather(&whole, (int64_t[]){0, 0}, &block, &unused);
  }
  for (bool more = team_member->part != 0; written && more;) {
    int64_t request[2] = {0, 0};
    written = gather(&whole, request, &block, why);
    more = request[1] > 0;
  }
  free(block.data);
  return team_agree(team_member, written, why);
}

static bool note_frame(series *self, failure *why) {
  double *times = realloc(self->times, (size_t)(self->frames + 1) * sizeof *times);
  if (!times) return FAIL(why, FAILURE_INPUT, "out of memory");
  self->times = times;
  times[self->frames++] = instance_time(self->source);
  return true;
}

bool series_write(series *self, failure *why) {
  bool has_own_files = false;
  for (int i = 0; i < self->request->count; i++)
    has_own_files = has_own_files || needs_no_gathering(self, self->request->paths[i]);
  bool written =
      wait_for_writer(self, why) && note_frame(self, why) && (!has_own_files || start_own_files(self, why));
  written = team_agree(self->source->member, written, why);
  for (int i = 0; i < self->request->count && written; i++)
    if (!needs_no_gathering(self, self->request->paths[i]))
      written = write_gathered(self, current_name(self, self->request->paths[i]).text, why);
  return written;
}

bool series_close(series *self, failure *why) {
  bool written = wait_for_writer(self, why);
  for (int i = 0; i < self->request->count && self->request->every > 0 && self->source->member->part == 0;
       i++) {
    const char *path = self->request->paths[i];
    if (written && !text_has_suffix(path, ".csv") && !text_has_suffix(path, ".png"))
      written = pvd_write(path, self->times, self->frames, why);
  }
  free(self->times);
  free(self->snapshot.data);
  return team_agree(self->source->member, written, why);
}
