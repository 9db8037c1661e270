/* The groups that `eulermark tune` found to be faster than the built-in ones. They are kept in a JSON file.
 */
#pragma once

#include "harness/run/trial.h"

#include <limits.h>

typedef struct {
  char text[PATH_MAX];
} groups_path;

/* EULERMARK_GROUPS, or else eulermark/groups.json in the user's configuration folder. Empty for none. */
groups_path kept_groups_path(void);

/* Only the fused kernels of the structured Euler solver, on one kind of device, are tuned. */
bool kept_groups_cover(const trial *plan);

/* Gives a trial with no --group the one that is kept for its device and scheme, if any. */
bool kept_groups_apply(trial *plan, failure *why);

/* Keeps the trial's group; with none, forgets what was kept. */
bool kept_groups_store(const char *path, const trial *plan, failure *why);

/* As --group takes it, or "default". */
short_text text_of_group(const int group[3]);
