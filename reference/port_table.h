/* The end of every built-in port. */
#pragma once

#include "include/eulermark_port.h"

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
