/* A result's kernels, ceilings and energy, for the terminal and for the record. */
#pragma once

#include "harness/output/record.h"

void profile_print(const trial *plan, const result *found, FILE *stream);
void profile_add_to_record(json_t *entry, const trial *plan, const result *found);
