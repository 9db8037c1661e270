/* The ranks of this run: one, unless mpirun or srun started the program. */
#pragma once

#include "harness/transport/network.h"
#include "support/failure.h"

/* Starts MPI if a launcher's variables say that there are several ranks. */
bool world_start(bool with_threads, failure *why);
void world_stop(void);

const world_info *world(void);

/* Null with one rank. */
const network *world_network(void);

/* The rank that a launcher gave this process, which is known even before MPI starts. */
int world_launcher_rank(void);

/* These two are called by every rank in use. */
void world_merge(void *value, size_t bytes, merge_function *merge);

/* True if it is true on all ranks; else all get the first cause. */
bool world_agree(bool succeeded, failure *why);

void merge_first_failure(void *into, const void *from, size_t bytes);
void merge_minimum(void *into, const void *from, size_t bytes); /* of a double */
void merge_sum(void *into, const void *from, size_t bytes);     /* of each 64-bit integer */
void merge_bits(void *into, const void *from, size_t bytes);    /* gathers, where the others give zeros */
