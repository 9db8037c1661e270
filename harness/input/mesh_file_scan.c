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

/* The usual number, of at most 19 digits and with at most 27 places after the point, is one division of
 * integers. It is rounded as strtod would, in a fraction of the time. Returns null for any other. */
static const char *read_plain_decimal(const char *at, double *value) {
  enum { MOST_PLACES = 27 }; /* 5 to this power fits in 64 bits */
  bool negative = *at == '-';
  uint64_t digits = 0, divisor = 1;
  int64_t places = 0;
  at += negative;
  if (!is_digit(*at)) return NULL;
  for (bool past_point = false; is_digit(*at) || (*at == '.' && !past_point); at++) {
    if (digits >= UINT64_MAX / 10) return NULL;
    if (*at == '.')
      past_point = true;
    else
      digits = 10 * digits + (uint64_t)(*at - '0'), places += past_point;
  }
  if ((*at == 'e' || *at == 'E') && (at[1] == '-' || at[1] == '+') && is_digit(at[2]) && is_digit(at[3])) {
    places += (at[1] == '-' ? 1L : -1L) * (10 * (at[2] - '0') + at[3] - '0');
    at += 4;
  }
  if (!ends_word(*at) || places < 0 || places > MOST_PLACES) return NULL;
  for (uint64_t power = 5, left = (uint64_t)places; left; left >>= 1, power *= power)
    divisor *= left & 1 ? power : 1;
  /* The quotient has 63 or 64 bits, and its last tells of any remainder. */
  int shift = 63 + __builtin_clzll(digits | 1) - __builtin_clzll(divisor);
  unsigned __int128 scaled = (unsigned __int128)digits << shift;
  uint64_t quotient = (uint64_t)(scaled / divisor), scale_bits = (uint64_t)(1023 - shift - places) << 52;
  double scale;
  memcpy(&scale, &scale_bits, sizeof scale);
  *value =
      (double)(quotient | ((unsigned __int128)quotient * divisor != scaled)) * (negative ? -scale : scale);
  return at;
}

static double scan_any_real(scanner *scan, const char *what) {
  double value = 0;
  if (scan->binary) {
    int64_t bits = scan_integer(scan, sizeof bits, what);
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  scan_blanks(scan);
  char *after = (char *)read_plain_decimal(scan->at, &value);
  if (!after && !isspace((unsigned char)*scan->at)) value = strtod(scan->at, &after);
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
