#include "harness/reproduce/table_file.h"

#include "harness/input/ini_document.h"
#include "harness/output/record.h"
#include "harness/reproduce/formula.h"
#include "harness/reproduce/table_run.h"
#include "support/text_file.h"

#include <stdlib.h>

enum { MOST_TABLE_ENTRIES = 4096 };
enum { IN_TABLE, IN_RUN, IN_ROW };

static const char *const SECTIONS[] = {"table", "run", "row", NULL};
static const char *const KEYS[][7] = {
    [IN_TABLE] = {"title", "source", "hardware", "baseline", "differs", "note"},
    [IN_RUN] = {"command", "quick", "gpus", "mpi"},
    [IN_ROW] = {"published", "unit", "measured", "differs", "unavailable", "bandwidth"}};

/* A line is short, so these go on where they are given again. */
static const char *const LONG_KEYS[] = {"source", "hardware",    "baseline", "differs",
                                        "note",   "unavailable", NULL};

typedef struct {
  ini_document document;
  json_t *table, *section;
  int kind;
  failure *why;
} reader;

static bool open_section(reader *self, const char *header) {
  short_text kind;
  header += strspn(header, " \t");
  int length = (int)strcspn(header, " \t");
  TEXT_FORMAT(kind.text, "%.*s", length, header);
  if (!text_choose(kind.text, "section", SECTIONS, &self->kind, self->why)) return false;
  char name[LONGEST_INI_LINE + 1];
  TEXT_FORMAT(name, "%s", header + length + strspn(header + length, " \t"));
  for (size_t end = strlen(name); end > 0 && strchr(" \t", name[end - 1]);) name[--end] = 0;
  if ((self->kind == IN_TABLE) != !*name)
    return FAIL(self->why, FAILURE_INPUT, "the sections are [table], [run NAME] and [row NAME]");

  json_t *runs = json_object_get(self->table, "runs");
  if (self->kind == IN_RUN && (!formula_accepts_name(name) || strcmp(name, SOURCE_RUN) == 0))
    return FAIL(self->why, FAILURE_INPUT,
                "a run's name is a letter, then letters, digits and '_'; and it is not '" SOURCE_RUN "'");
  if (self->kind == IN_RUN && json_object_get(runs, name))
    return FAIL(self->why, FAILURE_INPUT, "there is already a run named '%s'", name);
  self->section = self->kind == IN_TABLE ? self->table : json_pack("{so}", "name", json_text(name));
  if (self->kind == IN_RUN) json_object_set_new(runs, name, self->section);
  if (self->kind == IN_ROW) json_array_append_new(json_object_get(self->table, "rows"), self->section);
  return true;
}

static bool take_key(reader *self, const ini_entry *entry) {
  int known;
  if (!self->section) return FAIL(self->why, FAILURE_INPUT, "'%s' comes before any section", entry->key);
  if (!text_choose(entry->key, "key", KEYS[self->kind], &known, self->why)) return false;
  const char *key = KEYS[self->kind][known], *before = json_text_at(self->section, key);
  if (!*entry->value) return FAIL(self->why, FAILURE_INPUT, "'%s' has no value", key);
  if (*before && text_find(key, LONG_KEYS) < 0)
    return FAIL(self->why, FAILURE_INPUT, "'%s' is given twice", key);
  json_t *value = json_text(entry->value);
  json_object_set_new(self->section, key,
                      json_sprintf("%s%s%s", before, *before ? " " : "", json_string_value(value)));
  json_decref(value);
  return true;
}

static const json_t *find_declared(void *table, const char *name, failure *why) {
  const json_t *runs = json_object_get(table, "runs");
  if (json_object_get(runs, name) || strcmp(name, SOURCE_RUN) == 0) return json_null();
  failure_set(why, FAILURE_INPUT, "there is no [run %s]", name);
  return NULL;
}

static bool check_value(const reader *self, const char *key, const char *value) {
  formula_result unused;
  int64_t count;
  double number;
  int choice;
  if (strcmp(key, "measured") == 0)
    return formula_evaluate(value, find_declared, self->table, &unused, self->why);
  if (strcmp(key, "command") == 0 || strcmp(key, "quick") == 0)
    return !*json_text_at(self->section, "command") || table_run_check(self->section, *key == 'q', self->why);
  if (strcmp(key, "gpus") == 0) return text_to_integer(value, 1, MOST_DEVICES, &count, self->why);
  if (strcmp(key, "mpi") == 0) return text_choose(value, "value", MPI_USES, &choice, self->why);
  if (strcmp(key, "bandwidth") != 0) return true;
  if (!text_to_number(value, &number, self->why)) return false;
  return number > 0 || FAIL(self->why, FAILURE_INPUT, "a bandwidth is in GB/s, and above 0");
}

static bool check_section(const reader *self) {
  static const char *const needed[][5] = {
      {"title", "source", "hardware", "baseline"}, {"command"}, {"measured"}};
  if (self->kind == IN_ROW && json_object_get(self->section, "unavailable")) return true;
  for (const char *const *key = needed[self->kind]; *key; key++)
    if (!json_object_get(self->section, *key))
      return FAIL(self->why, FAILURE_INPUT, "this [%s] lacks '%s'", SECTIONS[self->kind], *key);
  return true;
}

/* Values are checked once all is read, so that a row may come before its runs. */
static bool read_entries(reader *self) {
  static json_t *sections[MOST_TABLE_ENTRIES];
  static int kinds[MOST_TABLE_ENTRIES];
  const ini_entry *entries = self->document.entries;
  for (int i = 0; i < self->document.count; i++) {
    if (!(*entries[i].key ? take_key(self, &entries[i]) : open_section(self, entries[i].value)))
      return ini_blame(&self->document, &entries[i], self->why);
    sections[i] = self->section;
    kinds[i] = self->kind;
  }
  for (int i = 0; i < self->document.count; i++) {
    self->section = sections[i];
    const char *const *keys = KEYS[self->kind = kinds[i]];
    if (!(*entries[i].key ? check_value(self, keys[text_find(entries[i].key, keys)], entries[i].value)
                          : check_section(self)))
      return ini_blame(&self->document, &entries[i], self->why);
  }
  return (json_object_get(self->table, "title") && json_array_size(json_object_get(self->table, "rows"))) ||
         FAIL(self->why, FAILURE_INPUT, "%s: a table needs a [table] and a [row NAME]",
              self->document.source);
}

static json_t *parse(const char *text, const char *source, const char *folder, failure *why) {
  reader self = {.table = json_pack("{so so s{} s[]}", "name", json_text(source), "folder",
                                    json_string_nocheck(folder), "runs", "rows"),
                 .why = why};
  bool parsed =
      ini_document_parse(text, source, MOST_TABLE_ENTRIES, &self.document, why) && read_entries(&self);
  free(self.document.entries);
  if (!parsed) json_decref(self.table);
  return parsed ? self.table : NULL;
}

json_t *table_load(const char *name, failure *why) {
  int found = text_find(name, built_in_table_names);
  if (found >= 0) return parse(built_in_table_texts[found], built_in_table_names[found], ".", why);
  char *text = text_file_read(name, "table", built_in_table_names, why), folder[PATH_MAX] = ".";
  if (strchr(name, '/')) TEXT_FORMAT(folder, "%.*s", (int)(strrchr(name, '/') - name + 1), name);
  json_t *table = text ? parse(text, name, folder, why) : NULL;
  free(text);
  return table;
}
