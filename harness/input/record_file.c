#include "harness/input/record_file.h"

#include "harness/output/record.h"

#include <errno.h>
#include <sys/stat.h>

enum { LARGEST_RECORD = 256 << 20 };

static json_t *parse(const char *path, failure *why) {
  FILE *file = fopen(path, "rb");
  struct stat status;
  json_t *record = NULL;
  json_error_t error;
  if (!file || fstat(fileno(file), &status) != 0 || S_ISDIR(status.st_mode)) {
    failure_set(why, FAILURE_INPUT, "%s: %s", path, strerror(file ? EISDIR : errno));
  } else if (status.st_size > LARGEST_RECORD) {
    failure_set(why, FAILURE_INPUT, "%s: a record may hold at most 256 MiB", path);
  } else {
    for (const char *mark = "\xEF\xBB\xBF"; *mark; mark++) { /* which Windows editors put first */
      int byte = fgetc(file);
      if (byte != (unsigned char)*mark) ungetc(byte, file);
    }
    if (!(record = json_loadf(file, JSON_REJECT_DUPLICATES, &error)))
      failure_set(why, FAILURE_INPUT, "%s:%d: not a whole JSON record: %s", path, error.line, error.text);
  }
  if (file) fclose(file);
  return record;
}

static bool check_shape(const json_t *record, failure *why) {
  const json_t *results = json_object_get(record, "results"), *entry;
  double format = json_number_at(record, "format");
  if (format > RECORD_FORMAT)
    return FAIL(why, FAILURE_INPUT, "it is of format %g, and this eulermark reads up to %d", format,
                RECORD_FORMAT);
  if (!(format >= 1) || !json_is_array(results))
    return FAIL(why, FAILURE_INPUT, "it is not an eulermark record: it needs 'format' and 'results'");
  size_t index;
  json_array_foreach (results, index, entry) {
    const json_t *speed = json_object_get(entry, "cell_steps_per_second");
    if (!*json_text_at(entry, "case") || !*json_text_at(entry, "backend") ||
        text_find(json_text_at(entry, "verdict"), VERDICT_NAMES) < 0)
      return FAIL(why, FAILURE_INPUT, "result %zu lacks a case, a backend or a known verdict", index + 1);
    if (speed && !json_is_null(speed) && !(json_number_value(speed) > 0))
      return FAIL(why, FAILURE_INPUT, "the speed of result %zu is not a positive number", index + 1);
  }
  return true;
}

json_t *record_read(const char *path, failure *why) {
  json_t *record = parse(path, why);
  if (!record || check_shape(record, why)) return record;
  failure_prefix(why, "%s", path);
  json_decref(record);
  return NULL;
}
