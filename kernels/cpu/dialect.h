/* The CPU backends' dialect: a kernel is a function that runs one tile, in SIMD loops. A file that
 * includes this is compiled for each ISA level and math mode too, which FLAVOUR names. */
#pragma once

#include "kernels/device.h"
#include "reference/physics/host.h"

#include <string.h>

#define HAS_GROUPS 0
#define BUFFER(type) type *

/* The sanitizers get the widest vectors, whose spare lanes reach furthest, on any processor. */
#if defined(__AVX512F__) || defined(__SANITIZE_ADDRESS__)
#define LANES (64 / REAL_BYTES)
#elif defined(__AVX__)
#define LANES (32 / REAL_BYTES)
#else
#define LANES (16 / REAL_BYTES)
#endif

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave(disable)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
#define EACH_LANE(i, from, to) INDEPENDENT for (index64 i = (from), i##_end = (to); (i) < i##_end; (i)++)

#if REAL_BYTES == 8
typedef int64_t real_bits;
#else
typedef int32_t real_bits;
#endif

typedef union {
  real value;
  real_bits bits;
} real_or_bits;

#define REAL_OF_BITS(pattern) (((real_or_bits){.bits = (pattern)}).value)

/* Numbers that are not negative order as their bits do, and compilers vectorise an integer maximum. */
INLINE real_bits higher_bits(real_bits highest, real value) {
  real_bits bits = ((real_or_bits){.value = value}).bits;
  return bits > highest ? bits : highest;
}

INLINE void raise_to(real *slot, real_bits bits) {
  real_bits *target = (real_bits *)slot, seen = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (seen < bits &&
         !__atomic_compare_exchange_n(target, &seen, bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

#define TAKE_ARGUMENTS(task, Parameters, Buffers)                                                            \
  const Parameters p = *(const Parameters *)(task)->parameters;                                              \
  const box cells = (task)->cells;                                                                           \
  Buffers b;                                                                                                 \
  memcpy(&b, (task)->buffers, sizeof b)

/* Runs NAME_at at each index. */
#define MAP_KERNEL(name, Parameters, Buffers)                                                                \
  static void name##_task(const native_task *task) {                                                         \
    TAKE_ARGUMENTS(task, Parameters, Buffers);                                                               \
    EACH_ROW (j, k, cells)                                                                                   \
      EACH_LANE (i, cells.lower[0], cells.upper[0]) name##_at(i, j, k, p, b);                                \
  }

/* Also raises the buffer `maximum` to the largest value returned, which may not be negative or NaN. */
#define MAXIMUM_KERNEL(name, Parameters, Buffers)                                                            \
  static void name##_task(const native_task *task) {                                                         \
    TAKE_ARGUMENTS(task, Parameters, Buffers);                                                               \
    real_bits highest = 0;                                                                                   \
    EACH_ROW (j, k, cells)                                                                                   \
      EACH_LANE (i, cells.lower[0], cells.upper[0])                                                          \
        highest = higher_bits(highest, name##_at(i, j, k, p, b));                                            \
    raise_to(b.maximum, highest);                                                                            \
  }

#define NATIVE_MAP(name)                                                                                     \
  { #name, name##_task, 0 }

/* A kernel whose task works in a `Scratch`. */
#define NATIVE_TILE(name, Scratch)                                                                           \
  { #name, name##_task, sizeof(Scratch) }

#define QUOTE_EXPANDED(word) #word
#define QUOTE(word) QUOTE_EXPANDED(word)

/* Ends a file of native kernels, with its table's entries. `source_for` finds them by the name. */
#define NATIVE_PROGRAM(name, ...)                                                                            \
  static const native_kernel native_kernels[] = {__VA_ARGS__, {0}};                                          \
  __attribute__((constructor)) static void enter_native_program(void) {                                      \
    static native_program program = {name, QUOTE(FLAVOUR), DIM, REAL_BYTES, native_kernels, NULL};           \
    native_program_add(&program);                                                                            \
  }
