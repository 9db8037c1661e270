/* The clock, memory and processor of the machine that the program runs on. */
#pragma once

#include "support/text.h"

/* Seconds on the monotonic clock. */
double host_seconds(void);

/* Bytes that can still be used, under the kernel's estimate, a cgroup's limit and `ulimit -v`. */
int64_t host_available_memory(void);

/* Aligned for any vector, not cleared, and released with `free`. Null, with the cause, on failure. */
void *host_allocate(int64_t bytes, failure *why);

/* Fails, and restores the default, if foreign code has changed this thread's rounding or flushes subnormals.
 */
bool host_keeps_ieee_mode(failure *why);

short_text host_processor_name(void);
int host_core_count(void);

/* Copies the rest of the first line of a text file that starts with `key`. */
bool host_read_value(const char *path, const char *key, char *value, size_t size);
