/* Moves a port's fields between the harness's dense order and padded arrays on a device, for any workload. */
#pragma once

#include "domain/grid.h"
#include "kernels/session.h"

typedef struct {
  session *device;
  device_buffer staging; /* null where the host can reach the arrays */
} box_fields;

/* One field on the device: its values are the cells `own` of the array that starts at `start`. */
typedef struct {
  device_buffer start;
  layout array;
  box own;
} box_field;

void box_fields_open(box_fields *self, session *device);

/* Field `field` of arrays that lie `array.size` reals apart. */
box_field box_field_in(const box_fields *self, device_buffer arrays, int field, layout array, box own);

/* A plain list. */
static inline box_field list_field(device_buffer start, int64_t count) {
  return (box_field){start, {0, {1, count, count}, count}, range_of(count)};
}

/* These take and return what a port's `write` and `read` do, and need the device idle. A write may spoil the
 * ghosts and padding between the rows that it fills. */
const char *box_fields_write(box_fields *self, box_field to, int64_t first, int64_t count,
                             const void *values);
const char *box_fields_read(box_fields *self, box_field from, int64_t first, int64_t count, void *values);
