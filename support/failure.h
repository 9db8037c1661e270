/* How library code reports an error: it returns false and leaves the cause in a `failure`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Each value is the exit status that it leads to. */
typedef enum { FAILURE_NONE, FAILURE_CHECK, FAILURE_INPUT, FAILURE_UNAVAILABLE } failure_kind;

typedef struct {
  failure_kind kind;
  char message[1024];
} failure;

void failure_set(failure *why, failure_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "context: " before the message. */
void failure_prefix(failure *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define FAIL(...) (failure_set(__VA_ARGS__), false)
#define FAIL_WITHIN(...) (failure_prefix(__VA_ARGS__), false)
