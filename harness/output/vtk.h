/* The VTK files that gather others: the pieces of one state, and the states of a series. */
#pragma once

#include "domain/partition.h"
#include "harness/output/field_file.h"
#include "support/safe_file.h"

typedef struct {
  char text[PATH_MAX];
} file_name;

/* "flow.vti" and 12 give "flow.0012.vti". */
file_name frame_name(const char *path, int64_t frame);

/* "flow.pvti" and 3 give "flow.part3.vti". */
file_name piece_name(const char *path, int part);

bool pvti_write(const char *path, const field_source *source, const partition *cut, failure *why);

/* Writes "flow.pvd", which lists the frames of "flow.vti" with their times. */
bool pvd_write(const char *path, const double *times, int64_t frames, failure *why);
