/* Reads words and numbers from a mesh file in memory, as text or as bytes. After the first error every call
 * gives zeros, so a reader need only ask `failed` in its loops. */
#pragma once

#include "domain/index.h"
#include "support/text.h"

#include <string.h>

typedef struct {
  const char *start, *end; /* a null follows the end */
  const char *at;
  bool binary;      /* numbers are bytes */
  bool has_bytes;   /* so places are not counted in lines */
  bool within_line; /* numbers may not go on to the next line */
  bool failed;
  failure *why;
} scanner;

/* Names the line, or the byte, that the scanner is at. */
void scan_fail(scanner *scan, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fails with "expected `what`, but ...". */
void scan_fail_expecting(scanner *scan, const char *what);

INLINE bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
INLINE bool is_digit(char c) { return c >= '0' && c <= '9'; }
INLINE bool ends_word(char c) { return is_blank(c) || c == '\n' || c == '%' || c == 0; }

INLINE void scan_blanks(scanner *scan) {
  while (is_blank(*scan->at) || (*scan->at == '\n' && !scan->within_line)) scan->at++;
}

/* A whole number, which takes 4 or 8 `bytes` in a binary file. */
INLINE int64_t scan_integer(scanner *scan, int bytes, const char *what) {
  int64_t value = 0;
  if (scan->binary && scan->end - scan->at >= bytes) {
    int32_t narrow;
    memcpy(&narrow, scan->at, sizeof narrow);
    value = narrow;
    if (bytes == 8) memcpy(&value, scan->at, sizeof value);
    scan->at += bytes;
    return value;
  }
  if (!scan->binary) {
    scan_blanks(scan);
    bool negative = *scan->at == '-';
    const char *digits = scan->at + (negative || *scan->at == '+'), *at = digits;
    for (; is_digit(*at) && at - digits < 18; at++) value = 10 * value + (*at - '0');
    if (at > digits && ends_word(*at)) {
      scan->at = at;
      return negative ? -value : value;
    }
  }
  scan_fail_expecting(scan, what);
  return 0;
}

int64_t scan_between(scanner *scan, int bytes, int64_t least, int64_t most, const char *what);

/* A count of `things`, each at least `numbers` long, that the rest of the file has room for. */
int64_t scan_count(scanner *scan, int bytes, int numbers, const char *things);

/* It is finite. */
double scan_real(scanner *scan, const char *what);

/* Passes over a real number that need not be finite. */
void scan_past_real(scanner *scan);

/* In text, what is read between these two fills one line. */
INLINE void scan_begin_line(scanner *scan) {
  if (!scan->binary) scan_blanks(scan);
  scan->within_line = true;
}
bool scan_at_line_end(scanner *scan);
void scan_end_line(scanner *scan);

/* Goes past the next line break. */
void scan_skip_line(scanner *scan);

/* Takes `word`, in any letter case, if it comes next. */
bool scan_takes(scanner *scan, const char *word);

/* The rest of the line, up to `comment`, without the blanks or quotes round it. */
void scan_name(scanner *scan, char comment, char *name, size_t size);
