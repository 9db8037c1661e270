#include "harness/verify/suite.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char *const golden_texts[];

bool suite_next(const char **cursor, suite_entry *entry) {
  const char *line = *cursor ? *cursor : golden_texts[0];
  while (*line == '#') line = strchr(line, '\n') + 1;
  char cells[48], steps[48], digests[2][48];
  failure why;
  *entry = (suite_entry){.changes = NO_OVERRIDES};
  if (sscanf(line, "%47s %47s %47s %47s %47s", entry->name, cells, steps, digests[0], digests[1]) != 5)
    return false;
  *cursor = strchr(line, '\n') + 1;
  for (int i = 0; i < 2; i++) entry->golden[i] = strtoull(digests[i], NULL, 16);
  return text_to_extents(cells, entry->changes.cells, &entry->changes.cell_counts, &why) &&
         (strcmp(steps, "end") == 0 || text_to_integer(steps, 0, INT32_MAX, &entry->changes.steps, &why));
}
