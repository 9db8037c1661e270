#pragma once

#include "harness/output/record.h"

/* JUnit XML, with a test case for each result and each check of a record. "-" is `standard_output`. */
bool junit_write(const json_t *record, const char *path, FILE *standard_output, failure *why);
