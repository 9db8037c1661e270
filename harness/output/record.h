/* The JSON record that every command writes. docs/record.schema.json describes it. */
#pragma once

#include "harness/run/experiment.h"
#include "harness/verify/check.h"

#include <jansson.h>

#define RECORD_FORMAT 1

json_t *record_create(const char *command);

/* Adds what the catalog has learned by now. */
void record_describe_machine(json_t *record, const device_catalog *catalog);

/* Appends a result, and returns it so that a command can add to it. */
json_t *record_add_result(json_t *record, const trial *plan, const result *found);

void record_add_check(json_t *record, const check_outcome *check);

/* "-" is `standard_output`. */
bool record_write(const json_t *record, const char *path, FILE *standard_output, failure *why);

/* Null for a number that is not finite; and text that need not be UTF-8. */
json_t *json_number_or_null(double value);
json_t *json_text(const char *text);

typedef struct {
  const char *name;
  double value;
} named_number;

json_t *json_of_numbers(const named_number *numbers, int count);

/* Members by name; empty or NaN where there is none. */
const char *json_text_at(const json_t *object, const char *key);
double json_number_at(const json_t *object, const char *key);

/* What tells a result apart from the others of its record, such as "sod 400 fp64 serial fused". */
typedef struct {
  char text[600];
} result_label;
result_label record_label(const json_t *entry);
