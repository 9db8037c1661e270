#pragma once

#include "harness/transport/team.h"
#include "kernels/session.h"

/* Writes the Trace Event JSON that Perfetto opens, with a process for each part. Every member calls it. */
bool timeline_write(const char *path, member *self, const trace_entry *entries, int count, failure *why);
