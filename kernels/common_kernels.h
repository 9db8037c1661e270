/* Map kernels that every workload's program includes. */
#pragma once

#include "kernels/common_arguments.h"

INLINE void poison_at(index64 i, index64 j, index64 k, no_parameters p, array_buffers b) {
  b.values[i] = REAL_OF_BITS(-1);
}
MAP_KERNEL(poison, no_parameters, array_buffers)

/* Compiled with the workload's kernels, so it shows what their options and device do. */
INLINE void probe_at(index64 i, index64 j, index64 k, no_parameters p, array_buffers b) {
  GLOBAL real *row = b.values + i * PROBE_COLUMNS;
  real x = row[PROBE_A], y = row[PROBE_B], z = row[PROBE_C];
  row[PROBE_UNFUSED] = x * y + z;
  row[PROBE_FUSED] = FMA(x, y, z);
  row[PROBE_QUOTIENT] = DIVIDE(x, y);
  row[PROBE_ROOT] = SQRT(x);
  row[PROBE_PRODUCT] = x * (real)0.5;
}
MAP_KERNEL(probe, no_parameters, array_buffers)

INLINE void pack_at(index64 i, index64 j, index64 k, halo_parameters p, halo_buffers b) {
  for (index64 n = 0; n < p.fields; n++) b.message[i * p.fields + n] = b.array[n * p.spacing + b.cells[i]];
}
MAP_KERNEL(pack, halo_parameters, halo_buffers)

INLINE void unpack_at(index64 i, index64 j, index64 k, halo_parameters p, halo_buffers b) {
  for (index64 n = 0; n < p.fields; n++) b.array[n * p.spacing + b.cells[i]] = b.message[i * p.fields + n];
}
MAP_KERNEL(unpack, halo_parameters, halo_buffers)

#define COMMON_NATIVE_KERNELS NATIVE_MAP(poison), NATIVE_MAP(probe), NATIVE_MAP(pack), NATIVE_MAP(unpack)
