#include "harness/input/ini_document.h"

#include "support/host.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

typedef struct {
  const char *rest;
  ini_document *document;
  int capacity;
  ini_entry current;
  failure *why;
} parser;

bool ini_blame(const ini_document *document, const ini_entry *entry, failure *why) {
  return FAIL_WITHIN(why, "%s:%d", document->source, entry->line);
}

static int add_entry(void *user, const char *section, const char *key, const char *value) {
  parser *p = user;
  ini_entry *entry = &p->document->entries[p->document->count++];
  entry->line = p->current.line;
  TEXT_FORMAT(entry->key, "%s", key ? key : "");
  TEXT_FORMAT(entry->value, "%s", value ? value : "");
  return !key || (*key && value);
}

/* Hands inih a line with no indent, which it would take for a continuation, and no comment, which may be
 * longer than its buffer. It also notes headers, since inih keeps quiet about an empty section. */
static char *next_line(char *line, int size, void *stream) {
  parser *p = stream;
  if (!*p->rest) return NULL;
  const char *start = p->rest + strspn(p->rest, " \t"), *end = start + strcspn(start, "\r\n");
  p->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0);
  p->current.line++;
  int length = (int)strcspn(start, ";#\r\n");
  while (length > 0 && isspace((unsigned char)start[length - 1])) length--;

  if (length > LONGEST_INI_LINE)
    failure_set(p->why, FAILURE_INPUT, "a line may hold at most %d characters before its comment",
                LONGEST_INI_LINE);
  if (length > 0 && p->document->count == p->capacity)
    failure_set(p->why, FAILURE_INPUT, "more than %d sections and keys", p->capacity);
  if (p->why->kind) return NULL;
  text_format(line, (size_t)size, "%.*s", length, start);
  if (length > 1 && line[0] == '[' && line[length - 1] == ']') {
    line[length - 1] = 0;
    add_entry(p, NULL, NULL, line + 1);
    line[0] = 0;
  } else if (line[0] == '[') {
    failure_set(p->why, FAILURE_INPUT, "a section's header is [NAME], alone on its line");
    return NULL;
  }
  return line;
}

bool ini_document_parse(const char *text, const char *source, int most_entries, ini_document *document,
                        failure *why) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  *why = (failure){0};
  *document = (ini_document){source, host_allocate(most_entries * (int64_t)sizeof(ini_entry), why), 0};
  if (!document->entries) return false;
  parser p = {text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0), document, most_entries, .why = why};
  int bad_line = ini_parse_stream(next_line, &p, add_entry, &p);
  if (bad_line > 0) {
    p.current.line = bad_line;
    failure_set(why, FAILURE_INPUT, "expected [section] or key = value");
  }
  return !why->kind || ini_blame(document, &p.current, why);
}
