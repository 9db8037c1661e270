#include "harness/input/section.h"

#include <string.h>

const ini_entry *section_find(const section *s, const char *key) {
  for (const ini_entry *entry = s->header + 1; entry < s->end && section_is_healthy(s); entry++)
    if (text_find(entry->key, (const char *const[]){key, NULL}) == 0) return entry;
  return NULL;
}

const ini_entry *section_require(section *s, const char *key) {
  const ini_entry *entry = section_find(s, key);
  if (!entry) REFUSE(s, s->header, "[%s] needs the key '%s'", s->header->value, key);
  return entry;
}

bool section_converted(section *s, const ini_entry *entry, bool succeeded) {
  return succeeded || FAIL_WITHIN(s->why, "%s:%d: %s", s->document->source, entry->line, entry->key);
}

void section_numbers(section *s, const ini_entry *entry, int wanted, double *values) {
  static const char *const on_grid[] = {"", " on this 1D grid", " on this 2D grid", " on this 3D grid"};
  int count;
  if (entry && section_converted(s, entry, text_to_numbers(entry->value, wanted, values, &count, s->why)) &&
      count != wanted)
    REFUSE(s, entry, "%s needs %d numbers%s, not %d", entry->key, wanted, on_grid[s->flow->dimensions],
           count);
}

void section_number_above(section *s, const ini_entry *entry, double bound, double *value) {
  section_numbers(s, entry, 1, value);
  if (entry && *value <= bound)
    REFUSE(s, entry, "%s must be greater than %g, not %s", entry->key, bound, entry->value);
}

void section_integer(section *s, const ini_entry *entry, int64_t least, int64_t *value) {
  if (entry) section_converted(s, entry, text_to_integer(entry->value, least, INT64_MAX, value, s->why));
}

int section_choice(section *s, const ini_entry *entry, const char *what, const char *const *names,
                   int otherwise) {
  if (entry && !text_choose(entry->value, what, names, &otherwise, s->why))
    ini_blame(s->document, entry, s->why);
  return otherwise;
}

bool section_answer(section *s, const ini_entry *entry, bool otherwise) {
  return section_choice(s, entry, "answer", KEYS("no", "yes"), otherwise);
}

const char *split_word(const char *text, short_text *word) {
  text += strspn(text, " \t");
  size_t length = strcspn(text, " \t");
  TEXT_FORMAT(word->text, "%.*s", (int)length, text);
  return text + length + strspn(text + length, " \t");
}
