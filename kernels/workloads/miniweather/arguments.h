/* The arguments of miniWeather's kernels, as both kernels and driver see them. */
#pragma once

#include "reference/miniweather/stage.h"

typedef struct {
  BUFFER(const row_background) rows;
  BUFFER(const real) start; /* of the sweep */
  BUFFER(real) output;
  BUFFER(real) input; /* these two for `staged` only */
  BUFFER(real) fluxes;
} sweep_buffers;
