/* Aligned tables for the terminal. Widths can be learned before any row is printed, so rows appear as they
 * come. */
#pragma once

#include <stdio.h>

enum { MOST_COLUMNS = 16 };

typedef struct {
  int count;
  char cells[MOST_COLUMNS][320];
} table_row;

typedef struct {
  table_row heading;
  int widths[MOST_COLUMNS];
  unsigned right_aligned; /* a bit for each column */
} table;

void row_add(table_row *row, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Headings are apart by '|', and one that starts with '>' is aligned right. */
void table_start(table *self, const char *headings);
void table_fit(table *self, const table_row *row);
void table_print(const table *self, const table_row *row, FILE *stream);

/* For rows that are all known: `fill` makes each, once to measure and once to print. */
void table_print_all(const char *headings, int rows,
                     void (*fill)(const void *context, int index, table_row *row), const void *context,
                     FILE *stream);
