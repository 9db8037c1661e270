#include "harness/input/mesh_file_scan.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

void scan_fail(scanner *scan, const char *format, ...) {
  if (scan->failed) return;
  char cause[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  long long place = scan->has_bytes ? scan->at - scan->start : 1;
  for (const char *at = scan->start; !scan->has_bytes && at < scan->at; at++)
    place += *at == '\n' && at + 1 < scan->end;
  failure_set(scan->why, FAILURE_INPUT, "%s %lld: %s", scan->has_bytes ? "byte" : "line", place, cause);
  scan->failed = true;
  scan->at = scan->end;
}

void scan_fail_expecting(scanner *scan, const char *what) {
  char found[32] = "";
  for (int i = 0; i < COUNT_OF(found) - 1 && scan->at + i < scan->end && (i == 0 || !ends_word(scan->at[i]));
       i++)
    found[i] = isprint((unsigned char)scan->at[i]) ? scan->at[i] : '?';
  if (scan->binary || scan->at == scan->end)
    scan_fail(scan, "expected %s, but the file ends; it is truncated", what);
  else if (*scan->at == '\n')
    scan_fail(scan, "expected %s, but the line ends", what);
  else
    scan_fail(scan, "expected %s, but found '%s'", what, found);
}

int64_t scan_between(scanner *scan, int bytes, int64_t least, int64_t most, const char *what) {
  int64_t value = scan_integer(scan, bytes, what);
  if (value < least || value > most)
    scan_fail(scan, "expected %s from %lld to %lld, but found %lld", what, (long long)least, (long long)most,
              (long long)value);
  return scan->failed ? 0 : value;
}

int64_t scan_count(scanner *scan, int bytes, int numbers, const char *things) {
  int64_t count = scan_between(scan, bytes, 0, INT64_MAX, "a count");
  /* The shortest number is a digit and a blank. */
  if (count > (scan->end - scan->at) / (2L * numbers))
    scan_fail(scan, "%lld %s cannot fit in the %lld bytes that are left; the file is truncated or damaged",
              (long long)count, things, (long long)(scan->end - scan->at));
  return scan->failed ? 0 : count;
}

static double scan_any_real(scanner *scan, const char *what) {
  double value = 0;
  if (scan->binary) {
    int64_t bits = scan_integer(scan, sizeof bits, what);
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  scan_blanks(scan);
  char *after = NULL;
  if (!isspace((unsigned char)*scan->at)) value = strtod(scan->at, &after);
  if (after && after > scan->at && ends_word(*after))
    scan->at = after;
  else
    scan_fail_expecting(scan, what);
  return value;
}

double scan_real(scanner *scan, const char *what) {
  double value = scan_any_real(scan, what);
  if (!isfinite(value)) scan_fail(scan, "expected %s, but found %g", what, value);
  return scan->failed ? 0 : value;
}

void scan_past_real(scanner *scan) { scan_any_real(scan, "a number"); }

bool scan_at_line_end(scanner *scan) {
  while (is_blank(*scan->at)) scan->at++;
  return *scan->at == '\n' || *scan->at == '%' || scan->at == scan->end;
}

void scan_skip_line(scanner *scan) {
  const char *line_break =
      *scan->at == '\n' ? scan->at : memchr(scan->at, '\n', (size_t)(scan->end - scan->at));
  scan->at = line_break ? line_break + 1 : scan->end;
  scan->within_line = false;
}

void scan_end_line(scanner *scan) {
  scan->within_line = false;
  if (scan->binary) return;
  if (!scan_at_line_end(scan)) scan_fail_expecting(scan, "the end of the line");
  scan_skip_line(scan);
}

bool scan_takes(scanner *scan, const char *word) {
  size_t length = strlen(word);
  scan_blanks(scan);
  if (strncasecmp(scan->at, word, length) != 0 || !(ends_word(scan->at[length]) || scan->at[length] == '='))
    return false;
  scan->at += length;
  return true;
}

void scan_name(scanner *scan, char comment, char *name, size_t size) {
  scan_at_line_end(scan);
  const char *first = scan->at, *end = first + strcspn(first, (char[]){'\n', comment, 0});
  while (end > first && is_blank(end[-1])) end--;
  if (end - first >= 2 && *first == '"' && end[-1] == '"') first++, end--;
  if ((size_t)(end - first) >= size) scan_fail(scan, "a name may have at most %zu characters", size - 1);
  text_format(name, size, "%.*s", scan->failed ? 0 : (int)(end - first), first);
  for (char *letter = name; *letter; letter++)
    if (iscntrl((unsigned char)*letter)) *letter = ' ';
  scan_skip_line(scan);
}
