#include "kernels/box_fields.h"

#include <string.h>

enum { STAGING_VALUES = 1 << 18 };

void box_fields_open(box_fields *self, session *device) {
  const int64_t bytes = (int64_t)STAGING_VALUES * device->real_bytes;
  *self = (box_fields){device};
  /* The host can reach managed memory, and a CPU's, directly. */
  if (device->choice.info.has_groups && device->choice.arrays == PLACE_ON_DEVICE)
    self->staging = session_allocate(device, MEMORY_PINNED, bytes);
  if (self->staging.handle) memset(self->staging.handle, 0xff, (size_t)bytes);
}

box_field box_field_in(const box_fields *self, device_buffer arrays, int field, layout array, box own) {
  return (box_field){buffer_at(arrays, field * array.size * self->device->real_bytes), array, own};
}

static int64_t run_start(const box_field *field, const row_run *run) {
  return layout_index(field->array, run->cell[0], run->cell[1], run->cell[2]);
}

static int64_t padded_index(const box_field *field, int64_t cell) {
  row_run run;
  box_cell(field->own, cell, run.cell);
  return run_start(field, &run);
}

/* Cells go through a host copy of the padded span that holds them, so that a backend needs only plain copies.
 */
static const char *move(box_fields *self, const box_field *field, int64_t first, int64_t count, char *values,
                        copy_direction direction) {
  session *device = self->device;
  const int64_t size = device->real_bytes;
  const bool staged = self->staging.handle, reads = direction == COPY_TO_HOST;
  session_enter_phase(device, reads ? PHASE_READ_BACK : PHASE_LOAD);
  for (int64_t end = first + count, piece; first < end && !session_error(device);
       first += piece, values += piece * size) {
    int64_t start = padded_index(field, first), span;
    for (piece = end - first; (span = padded_index(field, first + piece - 1) + 1 - start) > STAGING_VALUES;)
      piece /= 2;
    device_buffer there = buffer_at(field->start, start * size);
    char *padded = buffer_address(staged ? self->staging : there);

    if (staged && reads) session_read(device, padded, there, span * size);
    for (row_run run = {0}; box_next_run(field->own, first, piece, &run);) {
      char *row = padded + (run_start(field, &run) - start) * size, *dense = values + run.done * size;
      memcpy(reads ? dense : row, reads ? row : dense, (size_t)(run.length * size));
    }
    if (staged && !reads) session_write(device, there, padded, span * size);
  }
  return session_error(device);
}

const char *box_fields_write(box_fields *self, box_field to, int64_t first, int64_t count,
                             const void *values) {
  return move(self, &to, first, count, (char *)values, COPY_TO_DEVICE);
}

const char *box_fields_read(box_fields *self, box_field from, int64_t first, int64_t count, void *values) {
  return move(self, &from, first, count, values, COPY_TO_HOST);
}
