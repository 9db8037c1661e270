#include "support/failure.h"

#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>

void failure_set(failure *why, failure_kind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(why->message, sizeof why->message, format, arguments);
  va_end(arguments);
  why->kind = kind;
}

void failure_prefix(failure *why, const char *format, ...) {
  failure inner = *why;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(why->message, sizeof why->message, format, arguments);
  va_end(arguments);
  TEXT_APPEND(why->message, ": %s", inner.message);
}
