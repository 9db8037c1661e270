/* The arguments of the kernels that measure a device's limits, as both kernels and driver see them. */
#pragma once

#include "domain/index.h"

/* An index streams this many values, a quarter of the array apart, so that a GPU has several loads in flight.
 */
#define STREAMS 4

/* An index runs this many independent chains of multiply-adds, each so many links long. */
#define CHAINS 12
#define LINKS(has_groups) ((has_groups) ? 256 : 32)

typedef struct {
  index64 quarter;
} stream_parameters;

typedef struct {
  BUFFER(real) a;
  BUFFER(real) b;
  BUFFER(real) c;
} stream_buffers;
