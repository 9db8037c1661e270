#include "kernels/probe.h"

#include "kernels/common_arguments.h"

#include <float.h>
#include <math.h>

static double rounded(double value, bool single) { return single ? (float)value : value; }

/* A double holds the product, quotient or root of floats well enough to round it again. */
static void fill_row(double row[PROBE_COLUMNS], int number, bool single) {
  const double least_normal = single ? FLT_MIN : DBL_MIN, scale = number % 8 == 7 ? least_normal : 1;
  double a = rounded(scale * (1 + number / 257.0), single), b = rounded(1.9 - number / 311.0, single);
  double product = rounded(a * b, single), c = -product;
  row[PROBE_A] = a;
  row[PROBE_B] = b;
  row[PROBE_C] = c;
  row[PROBE_UNFUSED] = product + c;
  row[PROBE_FUSED] = single ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
  row[PROBE_QUOTIENT] = rounded(a / b, single);
  row[PROBE_ROOT] = rounded(sqrt(a), single);
  row[PROBE_PRODUCT] = rounded(a * 0.5, single);
}

void probe_arithmetic(session *self) {
  static const char *const faults[PROBE_COLUMNS] = {[PROBE_UNFUSED] = "contracts a * b + c",
                                                    [PROBE_FUSED] = "has no true fused multiply-add",
                                                    [PROBE_QUOTIENT] = "does not round division correctly",
                                                    [PROBE_ROOT] = "does not round the square root correctly",
                                                    [PROBE_PRODUCT] = "flushes subnormal numbers to zero"};
  enum { VALUES = PROBE_ROWS * PROBE_COLUMNS };
  bool single = self->real_bytes == 4;
  double expected[PROBE_ROWS][PROBE_COLUMNS];
  union {
    double fp64[VALUES];
    float fp32[VALUES];
  } table;
  for (int i = 0; i < VALUES; i++) {
    int row = i / PROBE_COLUMNS, column = i % PROBE_COLUMNS;
    if (column == 0) fill_row(expected[row], row, single);
    double input = column < PROBE_INPUTS ? expected[row][column] : NAN;
    if (single) table.fp32[i] = (float)input;
    if (!single) table.fp64[i] = input;
  }

  int64_t bytes = (int64_t)VALUES * self->real_bytes;
  no_parameters none = {0};
  array_buffers buffers = {session_allocate(self, MEMORY_DEVICE, bytes)};
  session_write(self, buffers.values, &table, bytes);
  session_map(self, "probe", range_of(PROBE_ROWS), ARGUMENTS(none, buffers));
  session_read(self, &table, buffers.values, bytes);

  /* Flushing spoils the other columns too, so it is looked for first. */
  for (int column = PROBE_PRODUCT; column >= PROBE_INPUTS; column--)
    for (int row = 0, i = column; row < PROBE_ROWS && !session_error(self); row++, i += PROBE_COLUMNS) {
      double found = single ? table.fp32[i] : table.fp64[i];
      if (found != expected[row][column])
        failure_set(&self->error, FAILURE_CHECK, "the device %s, so it cannot run --math strict",
                    isnan(found) ? "left a kernel's output unwritten" : faults[column]);
    }
}
