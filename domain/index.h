/* The host's spelling of the two words that shared headers need. Each GPU dialect has its own. */
#pragma once

#include <stdint.h>

typedef int64_t index64;

#define INLINE static inline __attribute__((always_inline, unused))
