/* Spreads the harness's own work, such as hashing a large state, over the host's cores. */
#pragma once

enum { MOST_HELPERS = 32 };

/* Calls `work` with each number below `count`, at most MOST_HELPERS, and returns when all are done. */
void parallel_each(int count, void (*work)(void *context, int number), void *context);
