/* How MicroHydro's arrays lie on a device. Each has an entry for every point, in whole blocks. */
#pragma once

#include "reference/microhydro/fields.h"

/* Arrays and launches cover a multiple of this, which every device's blocks divide. */
#define WIDEST_BLOCK 64

/* Arrays of points that are no part of the state. `fused` has only the first. */
enum {
  CELL_VISCOSITY,
  CELL_STRESS, /* pressure and viscosity */
  CELL_PRESSURE,
  CELL_SOUND_SPEED,
  CELL_VOLUME,
  CELL_LENGTH,
  CELL_WORK,
  NODE_FORCE,
  STAGED_ARRAYS = NODE_FORCE + 3
};
