#include "harness/output/junit.h"

#include "harness/output/xml.h"
#include "support/safe_file.h"

/* A result that nobody checked is not a test that passed. */
static const char *element_for(const json_t *entry) {
  const char *verdict = json_text_at(entry, "verdict");
  if (strcmp(verdict, "failed") == 0) return "failure";
  return strcmp(verdict, "skipped") == 0 || strcmp(verdict, "unchecked") == 0 ? "skipped" : "";
}

static void write_attribute(FILE *stream, const char *name, const char *value) {
  fprintf(stream, " %s=\"", name);
  xml_write_text(stream, value);
  fputc('"', stream);
}

static void write_case(FILE *stream, const json_t *entry) {
  bool is_check = json_object_get(entry, "name");
  const char *element = element_for(entry), *message = json_text_at(entry, is_check ? "detail" : "reason");
  char group[300];
  TEXT_FORMAT(group, "eulermark.%s", is_check ? "checks" : json_text_at(entry, "backend"));
  fputs("<testcase", stream);
  write_attribute(stream, "classname", group);
  write_attribute(stream, "name", is_check ? json_text_at(entry, "name") : record_label(entry).text);
  fputc('>', stream);
  if (*element) {
    fprintf(stream, "<%s", element);
    write_attribute(stream, "message", *message ? message : "not checked");
    fputc('>', stream);
    xml_write_text(stream, json_text_at(json_object_get(entry, "mismatch"), "replay"));
    fprintf(stream, "</%s>", element);
  }
  fputs("</testcase>\n", stream);
}

bool junit_write(const json_t *record, const char *path, FILE *standard_output, failure *why) {
  safe_file file;
  if (!safe_file_open_or_use(&file, path, standard_output, why)) return false;
  json_t *entries = json_copy(json_object_get(record, "results")), *entry;
  json_array_extend(entries, json_object_get(record, "checks"));
  size_t index, failures = 0, skipped = 0;
  json_array_foreach (entries, index, entry) {
    failures += strcmp(element_for(entry), "failure") == 0;
    skipped += strcmp(element_for(entry), "skipped") == 0;
  }
  fprintf(file.stream,
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"eulermark %s\" "
          "tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
          json_text_at(record, "command"), json_array_size(entries), failures, skipped);
  json_array_foreach (entries, index, entry) write_case(file.stream, entry);
  fputs("</testsuite>\n</testsuites>\n", file.stream);
  json_decref(entries);
  return safe_file_close(&file, true, why);
}
