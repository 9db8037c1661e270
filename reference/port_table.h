/* What the built-in ports share. */
#pragma once

#include "include/eulermark_port.h"

/* A function and all that it calls are compiled again for processors that have a fused multiply-add. Plain
 * x86-64 code calls the C library for each one, which gives the same bits and takes most of the time. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__FMA__) && !defined(__clang__) &&                 \
    !defined(__SANITIZE_ADDRESS__)
#define USES_FMA __attribute__((target_clones("fma", "default"), flatten))
#else
#define USES_FMA
#endif

/* Makes a port of the file's `create`, `write_field`, `advance`, `read_field` and `destroy`. `hardware` is
 * the member of its `solver` that names the device. */
#define DEFINE_PORT(symbol, name, supports, hardware)                                                        \
  static const char *device_name(void *handle) { return ((solver *)handle)->hardware; }                      \
  const eulermark_port INSTANCE(symbol) = {EULERMARK_PORT_VERSION,                                           \
                                           name,                                                             \
                                           1,                                                                \
                                           supports,                                                         \
                                           create,                                                           \
                                           device_name,                                                      \
                                           write_field,                                                      \
                                           advance,                                                          \
                                           read_field,                                                       \
                                           destroy}
