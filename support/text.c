#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 64 };
static const char BLANKS[] = " \t";

void text_format(char *text, size_t size, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
}

void text_append(char *text, size_t size, const char *format, ...) {
  size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, size - used, format, arguments);
  va_end(arguments);
}

void text_append_quoted(char *text, size_t size, const char *word) {
  bool plain = *word;
  for (const char *c = word; *c; c++) plain = plain && (isalnum((unsigned char)*c) || strchr("+,-./:_", *c));
  if (plain) {
    text_append(text, size, "%s", word);
    return;
  }
  text_append(text, size, "'");
  for (const char *c = word; *c; c++) text_append(text, size, *c == '\'' ? "'\\'%c" : "%c", *c);
  text_append(text, size, "'");
}

static int fold_name(const char *name, char folded[LONGEST_NAME]) {
  int length = 0;
  for (; *name && length < LONGEST_NAME; name++)
    if (!strchr("-_ ", *name)) folded[length++] = (char)tolower((unsigned char)*name);
  return length;
}

static int edit_distance(const char *word, const char *name) {
  char a[LONGEST_NAME], b[LONGEST_NAME];
  int a_length = fold_name(word, a), b_length = fold_name(name, b), row[LONGEST_NAME + 1] = {0};
  for (int j = 0; j <= b_length; j++) row[j] = j;
  for (int i = 0; i < a_length; i++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= b_length; j++) {
      int replace = diagonal + (a[i] != b[j - 1]), insert = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
      diagonal = row[j];
      row[j] = replace < insert ? replace : insert;
    }
  }
  return row[b_length];
}

int text_find(const char *word, const char *const *names) {
  for (int i = 0; names[i]; i++)
    if (edit_distance(word, names[i]) == 0) return i;
  return -1;
}

const char *text_nearest(const char *word, const char *const *names) {
  const char *nearest = names[0];
  for (int i = 0; names[i]; i++)
    if (edit_distance(word, names[i]) < edit_distance(word, nearest)) nearest = names[i];
  return nearest;
}

bool text_choose(const char *word, const char *what, const char *const *names, int *choice, failure *why) {
  int found = text_find(word, names);
  if (found < 0)
    return FAIL(why, FAILURE_INPUT, "unknown %s '%s'; the nearest is '%s'", what, word,
                text_nearest(word, names));
  *choice = found;
  return true;
}

bool text_has_suffix(const char *text, const char *suffix) {
  size_t length = strlen(text), suffix_length = strlen(suffix);
  return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

bool text_to_integer(const char *text, int64_t least, int64_t most, int64_t *value, failure *why) {
  char *end;
  errno = 0;
  *value = strtoll(text, &end, 10);
  if (!errno && most == INT64_MAX && (end == text || *end || *value < least))
    return FAIL(why, FAILURE_INPUT, "'%s' is not a whole number of %" PRId64 " or more", text, least);
  if (end == text || *end || errno || *value < least || *value > most)
    return FAIL(why, FAILURE_INPUT, "'%s' is not a whole number from %" PRId64 " to %" PRId64, text, least,
                most);
  return true;
}

static const char *skip_separator(const char *text, const char *marks) {
  text += strspn(text, BLANKS);
  if (*text && strchr(marks, *text)) text++;
  return text + strspn(text, BLANKS);
}

bool text_to_numbers(const char *text, int capacity, double *values, int *count, failure *why) {
  const char *at = text + strspn(text, BLANKS);
  for (*count = 0; *at || *count == 0; ++*count) {
    char *end;
    double value = strtod(at, &end);
    if (end == at || (*end && !strchr(", \t", *end)) || !isfinite(value))
      return FAIL(why, FAILURE_INPUT, "'%.*s' is not a finite number", (int)strcspn(at, BLANKS), at);
    if (*count == capacity)
      return FAIL(why, FAILURE_INPUT, "'%s' holds more than %d number%s%s", text, capacity,
                  capacity > 1 ? "s" : "", strchr(text, ',') ? "; the decimal mark is a point" : "");
    values[*count] = value;
    at = skip_separator(end, ",");
  }
  return true;
}

bool text_to_number(const char *text, double *value, failure *why) {
  int count;
  return text_to_numbers(text, 1, value, &count, why);
}

bool text_to_extents(const char *text, int64_t extents[3], int *count, failure *why) {
  const char *at = text;
  for (*count = 0; *count < 3;) {
    char *end;
    errno = 0;
    int64_t extent = strtoll(at, &end, 10);
    if (end == at) break;
    if (extent < 1) return FAIL(why, FAILURE_INPUT, "'%s': each count must be at least 1", text);
    if (errno) return FAIL(why, FAILURE_INPUT, "'%s' is too large for 64 bits", text);
    /* A comma may be a thousands mark, so it is no separator here. */
    extents[(*count)++] = extent;
    if (!end[strspn(end, BLANKS)]) return true;
    at = skip_separator(end, "xX*");
  }
  return FAIL(why, FAILURE_INPUT, "'%s' is not one to three whole numbers, such as 400 or 400x100", text);
}

short_text text_of_bytes(double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  int unit = 0;
  for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++) bytes /= 1024;
  short_text out;
  TEXT_FORMAT(out.text, "%.*f %s", unit > 0, bytes, units[unit]);
  return out;
}

short_text text_of_seconds(double seconds) {
  static const struct {
    double below, length;
    const char *name;
  } units[] = {{0.9995e-6, 1e-9, "ns"}, {0.9995e-3, 1e-6, "us"}, {0.9995, 1e-3, "ms"},
               {120, 1, "s"},           {7200, 60, "min"},       {0, 3600, "h"}};
  int unit = 0;
  while (unit + 1 < COUNT_OF(units) && seconds >= units[unit].below) unit++;
  short_text out;
  TEXT_FORMAT(out.text, "%.3g %s", seconds / units[unit].length, units[unit].name);
  return out;
}

short_text text_of_extents(const int64_t *extents, int count) {
  short_text out = {""};
  for (int i = 0; i < count; i++) TEXT_APPEND(out.text, "%s%" PRId64, i ? "x" : "", extents[i]);
  return out;
}

short_text text_of_cell(const int64_t *cell, int count) {
  short_text out = {"("};
  for (int i = 0; i < count; i++) TEXT_APPEND(out.text, "%" PRId64 "%s", cell[i], i + 1 < count ? ", " : ")");
  return out;
}
