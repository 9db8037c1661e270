#include "harness/output/table.h"

#include <stdarg.h>
#include <string.h>

void row_add(table_row *row, const char *format, ...) {
  if (row->count == MOST_COLUMNS) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(row->cells[row->count++], sizeof *row->cells, format, arguments);
  va_end(arguments);
}

/* In characters, not the bytes of UTF-8. */
static int width_of(const char *text) {
  int width = 0;
  for (; *text; text++) width += (*text & 0xc0) != 0x80;
  return width;
}

void table_fit(table *self, const table_row *row) {
  for (int i = 0; i < row->count; i++)
    if (width_of(row->cells[i]) > self->widths[i]) self->widths[i] = width_of(row->cells[i]);
}

void table_start(table *self, const char *headings) {
  *self = (table){0};
  while (*headings) {
    if (*headings == '>') self->right_aligned |= 1U << self->heading.count;
    headings += *headings == '>';
    int length = (int)strcspn(headings, "|");
    row_add(&self->heading, "%.*s", length, headings);
    headings += length + (headings[length] == '|');
  }
  table_fit(self, &self->heading);
}

void table_print(const table *self, const table_row *row, FILE *stream) {
  for (int i = 0, owed = 0; i < row->count; i++) {
    int slack = self->widths[i] > width_of(row->cells[i]) ? self->widths[i] - width_of(row->cells[i]) : 0;
    int before = self->right_aligned >> i & 1 ? slack : 0;
    if (*row->cells[i]) fprintf(stream, "%*s%s", owed + before, "", row->cells[i]);
    owed = (*row->cells[i] ? 0 : owed + before) + slack - before + 2;
  }
  fputc('\n', stream);
  fflush(stream);
}

void table_print_all(const char *headings, int rows,
                     void (*fill)(const void *context, int index, table_row *row), const void *context,
                     FILE *stream) {
  table layout;
  table_start(&layout, headings);
  for (int printing = 0; printing < 2; printing++) {
    if (printing) table_print(&layout, &layout.heading, stream);
    for (int index = 0; index < rows; index++) {
      table_row row = {0};
      fill(context, index, &row);
      if (!printing)
        table_fit(&layout, &row);
      else if (row.count > 0)
        table_print(&layout, &row, stream);
    }
  }
}
