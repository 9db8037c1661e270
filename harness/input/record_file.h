#pragma once

#include "support/failure.h"

#include <jansson.h>

/* Null, with the cause, for a file that is cut short, not a record, or of a newer format. */
json_t *record_read(const char *path, failure *why);
