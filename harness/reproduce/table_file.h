/* A published table as its file describes it. docs/reproducing.md gives the format. */
#pragma once

#include "support/failure.h"

#include <jansson.h>

/* `name` is a built-in table, or else a file. The result holds the keys of [table], "name", the "folder" that
 * its paths start from, an object "runs" and an array "rows". Values are the file's texts, already checked.
 */
json_t *table_load(const char *name, failure *why);

/* The build makes these from cases/tables/. Both end with a null. */
extern const char *const built_in_table_names[], *const built_in_table_texts[];
