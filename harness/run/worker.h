/* Runs work in a process of its own, so that a crash, a hang or a clash of libraries harms one result only.
 */
#pragma once

#include "support/failure.h"

/* `work` changes a copy of `result`, which comes back as far as it got. Zero `seconds` is no limit.
 * Under MPI, which cannot fork, the work runs in this process, and the limit ends the whole job. */
bool worker_run(void (*work)(const void *context, void *result), const void *context, void *result,
                size_t bytes, double seconds, failure *why);

/* Zeroed memory that the program and its later workers all see. */
void *worker_share(size_t bytes, failure *why);
void worker_unshare(void *memory, size_t bytes);
