/* Bounded formatting, and the parsing of words and numbers that people type. */
#pragma once

#include "support/failure.h"

#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Both cut what does not fit. */
void text_format(char *text, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));
void text_append(char *text, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));
#define TEXT_FORMAT(array, ...) text_format(array, sizeof(array), __VA_ARGS__)
#define TEXT_APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

/* Appends `word` so that a POSIX shell reads it back unchanged. */
void text_append_quoted(char *text, size_t size, const char *word);

/* Lists of names end with a null. Letter case is ignored, and so are '-', '_' and blanks. */
int text_find(const char *word, const char *const *names);
const char *text_nearest(const char *word, const char *const *names);
bool text_choose(const char *word, const char *what, const char *const *names, int *choice, failure *why);

bool text_has_suffix(const char *text, const char *suffix);
bool text_to_integer(const char *text, int64_t least, int64_t most, int64_t *value, failure *why);
bool text_to_number(const char *text, double *value, failure *why);

/* Finite numbers, apart by blanks or commas. */
bool text_to_numbers(const char *text, int capacity, double *values, int *count, failure *why);

/* "400", "400x100" or "400 100 20": one to three positive whole numbers. */
bool text_to_extents(const char *text, int64_t extents[3], int *count, failure *why);

typedef struct {
  char text[64];
} short_text;

short_text text_of_bytes(double bytes);
short_text text_of_seconds(double seconds);
short_text text_of_extents(const int64_t *extents, int count);
short_text text_of_cell(const int64_t *cell, int count);
