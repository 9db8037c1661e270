/* The tracers that are within one part, on the host. A tracer is moved by the part that it is in, and is
 * shown in the fields of the cell where it began. Every part calls the functions that can fail, at the same
 * time. */
#pragma once

#include "reference/option_constants.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const eulermark_problem *problem;
  const eulermark_harness *harness;
  tracer_frame frame;
  box homes;
  real *fields; /* how far the tracer of each of the part's cells has moved, an axis after another */
  tracer *list;
  int64_t count, capacity;
  bool lacks_memory;
} tracer_flock;

static inline bool flock_open(tracer_flock *flock, const eulermark_problem *problem,
                              const eulermark_harness *harness) {
  *flock = (tracer_flock){problem, harness, tracer_frame_of(problem), .homes = {.upper = {1, 1, 1}}};
  EACH (d, DIM) {
    flock->homes.lower[d] = flock->frame.first[d];
    flock->homes.upper[d] = flock->frame.first[d] + flock->frame.cells[d];
  }
  flock->capacity = box_size(flock->homes);
  flock->fields = calloc(DIM * flock->capacity, sizeof(real));
  flock->list = calloc(flock->capacity, sizeof(tracer));
  return flock->fields && flock->list;
}

static inline void flock_close(tracer_flock *flock) {
  free(flock->fields);
  free(flock->list);
}

static inline real *flock_field(const tracer_flock *flock, int axis) {
  return flock->fields + axis * box_size(flock->homes);
}

static inline bool flock_surrounds(const tracer_flock *flock, const tracer *t) {
  bool inside = true;
  EACH (d, DIM) {
    index64 cell = tracer_cell(flock->frame, *t, d);
    inside = inside && cell >= 0 && cell < flock->frame.cells[d];
  }
  return inside;
}

static inline bool flock_is_home_of(const tracer_flock *flock, const tracer *t) {
  bool inside = true;
  EACH (d, DIM) inside = inside && t->home[d] >= flock->homes.lower[d] && t->home[d] < flock->homes.upper[d];
  return inside;
}

typedef bool tracer_test(const tracer_flock *flock, const tracer *t);
typedef void tracer_action(tracer_flock *flock, const tracer *t);

/* Moves the tracers that fail a test to the end of the list, and counts the rest. */
static inline int64_t flock_sort(tracer_flock *flock, tracer_test *belongs) {
  int64_t kept = flock->count;
  for (int64_t i = flock->count - 1; i >= 0 && flock->problem->parts > 1; i--) {
    if (belongs(flock, &flock->list[i])) continue;
    tracer stray = flock->list[i];
    flock->list[i] = flock->list[--kept];
    flock->list[kept] = stray;
  }
  return kept;
}

/* Shows all parts the list's tracers from `first` on, and has each `take` those that belong to it. A part
 * adds its own to zeros in the others' places, a few thousand at a time. */
static inline const char *flock_offer(tracer_flock *flock, int64_t first, tracer_test *belongs,
                                      tracer_action *take) {
  enum { AT_ONCE = 4096, WORDS = sizeof(tracer) / sizeof(int64_t) };
  const eulermark_harness *harness = flock->harness;
  const int parts = flock->problem->parts,
            own = ((const eulermark_euler *)flock->problem->details)->tracers.part;
  if (parts == 1) return NULL;
  int64_t *words = malloc(((int64_t)AT_ONCE * WORDS + parts) * sizeof *words), offered = flock->count - first;
  if (!words) return "out of memory";
  int64_t *counts = memset(words + (int64_t)AT_ONCE * WORDS, 0, parts * sizeof *words), before = 0, total = 0;
  counts[own] = offered;
  int failed = harness->reduce_sums(harness->context, counts, parts);
  for (int part = 0; part < parts; total += counts[part++])
    if (part == own) before = total;
  for (int64_t done = 0; done < total && !failed; done += AT_ONCE) {
    int64_t count = least_index(AT_ONCE, total - done);
    memset(words, 0, count * sizeof(tracer));
    for (int64_t n = most_index(done, before); n < least_index(done + count, before + offered); n++)
      memcpy(words + (n - done) * WORDS, &flock->list[first + n - before], sizeof(tracer));
    failed = harness->reduce_sums(harness->context, words, (int)count * WORDS);
    for (int64_t n = 0; n < count && !failed; n++) {
      tracer t;
      if (belongs(flock, memcpy(&t, words + n * WORDS, sizeof t))) take(flock, &t);
    }
  }
  free(words);
  return failed ? "the tracers could not be passed on" : flock->lacks_memory ? "out of memory" : NULL;
}

static inline void flock_admit(tracer_flock *flock, const tracer *t) {
  if (flock->count == flock->capacity) {
    int64_t capacity = flock->capacity + flock->capacity / 2 + 1;
    tracer *longer = realloc(flock->list, capacity * sizeof *longer);
    flock->lacks_memory |= !longer;
    if (!longer) return;
    flock->list = longer;
    flock->capacity = capacity;
  }
  flock->list[flock->count++] = *t;
}

/* Hands the tracers that have left this part to the parts that they are in. */
static inline const char *flock_migrate(tracer_flock *flock) {
  int64_t kept = flock_sort(flock, flock_surrounds), gone = flock->count - kept;
  const char *cause = flock_offer(flock, kept, flock_surrounds, flock_admit);
  flock->count -= gone;
  memmove(flock->list + kept, flock->list + kept + gone, (flock->count - kept) * sizeof(tracer));
  return cause;
}

/* Makes the list from the fields. The velocities are still to be found. */
static inline const char *flock_release(tracer_flock *flock) {
  flock->count = 0;
  EACH_CELL (i, j, k, flock->homes) {
    tracer t = {{0}};
    EACH (d, DIM) {
      t.home[d] = d == 0 ? i : d == 1 ? j : k;
      t.moved[d] = flock_field(flock, d)[flock->count];
    }
    flock->list[flock->count++] = t;
  }
  return flock_migrate(flock);
}

static inline void flock_note(tracer_flock *flock, const tracer *t) {
  int64_t home[3] = {0};
  EACH (d, DIM) home[d] = t->home[d];
  EACH (d, DIM) flock_field(flock, d)[box_index(flock->homes, home)] = t->moved[d];
}

/* Brings the fields up to date. */
static inline const char *flock_report_home(tracer_flock *flock) {
  int64_t at_home = flock_sort(flock, flock_is_home_of);
  for (int64_t i = 0; i < at_home; i++) flock_note(flock, &flock->list[i]);
  return flock_offer(flock, at_home, flock_is_home_of, flock_note);
}
