/* The arguments of kernels/common_kernels.h, as both kernels and drivers see them. */
#pragma once

#include "domain/index.h"

enum { PROBE_A, PROBE_B, PROBE_C, PROBE_INPUTS };
enum { PROBE_UNFUSED = PROBE_INPUTS, PROBE_FUSED, PROBE_QUOTIENT, PROBE_ROOT, PROBE_PRODUCT, PROBE_COLUMNS };
enum { PROBE_ROWS = 256 };

typedef struct {
  int unused;
} no_parameters;

typedef struct {
  BUFFER(real) values;
} array_buffers;

typedef struct {
  index64 spacing; /* between the fields of `array` */
  index64 fields;
} halo_parameters;

typedef struct {
  BUFFER(real) array;
  BUFFER(real) message;
  BUFFER(const index64) cells;
} halo_buffers;
