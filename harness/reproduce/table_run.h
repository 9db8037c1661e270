/* A table's run: an ordinary command line, carried out by another process of this program. */
#pragma once

#include "support/text.h"

#include <jansson.h>
#include <limits.h>

/* The run that every table has, whose record is the lines of code of each port. */
#define SOURCE_RUN "source"

enum { MPI_OPTIONAL, MPI_NEEDED };
extern const char *const MPI_USES[];

/* What this machine and the command line offer to a table. */
typedef struct {
  short_text backend; /* what $GPU stands for */
  int gpus;           /* of that backend; 0 if a CPU stands in */
  char port[PATH_MAX];
  const char *launcher;
  bool quick;
} facilities;

/* Refuses a command that does not parse, that solves nothing, or that would write a file. */
bool table_run_check(const json_t *run, bool quick, failure *why);

/* FAILURE_UNAVAILABLE, and what is lacking, if it cannot run here. */
bool table_run_is_possible(const json_t *run, const facilities *here, failure *why);

/* Whether a CPU takes the place of the GPU that it asks for. */
bool table_run_has_stand_in(const json_t *run, const facilities *here);

/* As one would type it. */
typedef struct {
  char text[2048];
} command_line;
command_line table_run_line(const json_t *run, const facilities *here);

/* Runs it from `folder`. A run that fails may still leave a record, which the caller frees. */
bool table_run_perform(const json_t *run, const facilities *here, const char *folder, json_t **record,
                       failure *why);
