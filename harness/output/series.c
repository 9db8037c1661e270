#include "harness/output/series.h"

#include "harness/output/gather.h"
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

bool output_request_suits(const output_request *request, const setup *job, failure *why) {
  for (int i = 0; i < request->count; i++)
    if (!field_file_suits(request->paths[i], job, why)) return false;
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

static bool read_snapshot(const field_source *source, int64_t first, int64_t count, cell_block *block,
                          failure *why) {
  const series *self = source->context;
  for (row_run run = {0}; box_next_run(source->cells, first, count, &run);)
    block_copy(block, run.done, &self->snapshot, box_index(self->source->cells, run.cell), run.length);
  return true;
}

static void *write_snapshot(void *context) {
  series *self = context;
  field_source source = {
      self->source->job, self->source->cells, self->times[self->frames - 1], false, read_snapshot, self};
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
  field_source source = source_of_part(self->source);
  if (instance_is_done(self->source)) return write_own_files(self, source, why);
  if (!self->snapshot.data) {
    self->snapshot = block_for(source.job, box_size(source.cells));
    if (!(self->snapshot.data = host_allocate(block_bytes(&self->snapshot), why))) return false;
  }
  if (!instance_copy_state(self->source, &self->snapshot, why)) return false;
  self->writing = pthread_create(&self->writer, NULL, write_snapshot, self) == 0;
  return self->writing || FAIL(why, FAILURE_INPUT, "cannot start a thread to write the output");
}

static bool write_gathered(const field_source *whole, void *path, failure *why) {
  return field_file_write(path, whole, why);
}

static bool note_frame(series *self, failure *why) {
  double *times = realloc(self->times, (size_t)(self->frames + 1) * sizeof *times);
  if (!times) return FAIL(why, FAILURE_INPUT, "out of memory");
  self->times = times;
  times[self->frames++] = instance_time(self->source);
  return true;
}

static bool write_files(series *self, failure *why) {
  if (self->request->count == 0) return true;
  bool has_own_files = false;
  for (int i = 0; i < self->request->count; i++)
    has_own_files = has_own_files || needs_no_gathering(self, self->request->paths[i]);
  bool written =
      wait_for_writer(self, why) && note_frame(self, why) && (!has_own_files || start_own_files(self, why));
  written = team_agree(self->source->member, written, why);
  for (int i = 0; i < self->request->count && written; i++) {
    file_name name = current_name(self, self->request->paths[i]);
    if (!needs_no_gathering(self, name.text))
      written = gather_for(self->source, write_gathered, name.text, why);
  }
  return written;
}

bool series_pause(series *self, int64_t *next_step, failure *why) {
  const output_request *request = self->request;
  *next_step = request->every > 0 ? self->source->clock.steps + request->every : INT64_MAX;
  if (request->watch && !watch_draw(&self->screen, self->source, why)) return false;
  if (request->every == 0)
    return !request->watch || watch_next_step(&self->screen, self->source, next_step, why);
  return write_files(self, why) &&
         (!request->previews || preview_offer_frame(&self->for_record, self->source, why));
}

bool series_finish(series *self, uint64_t digest, failure *why) {
  const output_request *request = self->request;
  return (!request->watch || watch_draw(&self->screen, self->source, why)) && write_files(self, why) &&
         (!request->previews ||
          preview_finish(&self->for_record, request->previews, self->source, digest, why));
}

bool series_close(series *self, failure *why) {
  bool written = wait_for_writer(self, why);
  for (int i = 0; i < self->request->count && self->request->every > 0 && self->source->member->part == 0;
       i++) {
    const char *path = self->request->paths[i];
    if (written && !text_has_suffix(path, ".csv") && !text_has_suffix(path, ".png"))
      written = pvd_write(path, self->times, self->frames, why);
  }
  preview_release(&self->for_record);
  free(self->times);
  free(self->snapshot.data);
  return team_agree(self->source->member, written, why);
}
