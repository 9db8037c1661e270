#include "harness/verify/suite.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char *const golden_texts[];

static const char *next_line(suite_cursor *cursor) {
  for (; golden_texts[cursor->file]; cursor->file++, cursor->offset = 0)
    for (const char *line; *(line = golden_texts[cursor->file] + cursor->offset);) {
      cursor->offset += strcspn(line, "\n") + 1;
      if (*line != '#') return line;
    }
  return "";
}

bool suite_next(suite_cursor *cursor, suite_entry *entry) {
  const char *line = next_line(cursor);
  char cells[48], steps[48], digests[2][48];
  failure why;
  *entry = (suite_entry){.changes = NO_OVERRIDES};
  if (sscanf(line, "%47s %47s %47s %47s %47s", entry->name, cells, steps, digests[0], digests[1]) != 5)
    return false;
  for (int i = 0; i < 2; i++) entry->golden[i] = strtoull(digests[i], NULL, 16);
  return text_to_extents(cells, entry->changes.cells, &entry->changes.cell_counts, &why) &&
         (strcmp(steps, "end") == 0 || text_to_integer(steps, 0, INT32_MAX, &entry->changes.steps, &why));
}
