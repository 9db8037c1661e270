#include "harness/reproduce/formula.h"

#include "harness/input/ini_document.h"
#include "support/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  char text[LONGEST_INI_LINE + 1];
} word_text;

typedef struct {
  const char *at;
  record_finder *find;
  void *context;
  formula_result *found;
  failure *why;
} parser;

static size_t name_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
  return length;
}

bool formula_accepts_name(const char *name) {
  return isalpha((unsigned char)*name) && name_length(name) == strlen(name);
}

/* The text up to one of `stops`, without the blanks around it. `at` moves to the stop. */
static word_text take_until(const char **at, const char *stops) {
  const char *start = *at + strspn(*at, " \t");
  int length = (int)strcspn(start, stops);
  *at = start + length;
  while (length > 0 && isblank((unsigned char)start[length - 1])) length--;
  word_text word;
  TEXT_FORMAT(word.text, "%.*s", length, start);
  return word;
}

/* `filter` starts at its bracket, and is an index or a list of KEY=PATTERN. */
static bool passes(const char *filter, size_t index, const json_t *element) {
  do {
    filter++;
    word_text key = take_until(&filter, "=,]"), spelled;
    if (*filter != '=') {
      TEXT_FORMAT(spelled.text, "%zu", index);
      return strcmp(key.text, spelled.text) == 0;
    }
    filter++;
    const json_t *value = json_object_get(element, key.text);
    if (json_is_number(value))
      TEXT_FORMAT(spelled.text, "%.17g", json_number_value(value));
    else
      TEXT_FORMAT(spelled.text, "%s", json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
    if (fnmatch(take_until(&filter, ",]").text,
                json_is_string(value) ? json_string_value(value) : spelled.text, FNM_EXTMATCH))
      return false;
  } while (*filter == ',');
  return true;
}

/* Where one step of a path ends; `at` itself if none starts there. */
static const char *after_step(const char *at) {
  if (*at == '.' && name_length(at + 1)) return at + 1 + name_length(at + 1);
  return *at == '[' && strchr(at, ']') ? strchr(at, ']') + 1 : at;
}

static const json_t *member_of(const json_t *object, const char *step) {
  word_text key;
  TEXT_FORMAT(key.text, "%.*s", (int)name_length(step + 1), step + 1);
  return json_object_get(object, key.text);
}

/* The sum of all that a path selects. A line's length bounds the depth of this and of the parser below. */
static double follow(const json_t *value, const char *path) {
  const char *rest = after_step(path);
  if (rest == path) return json_is_number(value) ? json_number_value(value) : NAN;
  if (*path == '.') return follow(member_of(value, path), rest);
  double sum = 0;
  size_t index, matches = 0;
  const json_t *element;
  json_array_foreach (value, index, element)
    if (passes(path, index, element)) {
      sum += follow(element, rest);
      matches++;
    }
  return matches ? sum : NAN;
}

static bool expected(parser *p, const char *what) {
  return *p->at ? FAIL(p->why, FAILURE_INPUT, "expected %s at '%s'", what, p->at)
                : FAIL(p->why, FAILURE_INPUT, "expected %s at the end", what);
}

/* A path starts in the record's first result, or else in the record itself. */
static bool parse_path(parser *p, double *value) {
  const char *start = p->at, *path = p->at += name_length(start);
  word_text name;
  TEXT_FORMAT(name.text, "%.*s", (int)(path - start), start);
  if (*path != '.' || after_step(path) == path) return expected(p, "a dot and a key of the run's record");
  while (after_step(p->at) != p->at) p->at = after_step(p->at);
  const json_t *record = p->find(p->context, name.text, p->why);
  if (!record) return false;
  const json_t *first = json_array_get(json_object_get(record, "results"), 0);
  *value = follow(member_of(first, path) ? first : record, path);
  if (isnan(*value) && !*p->found->missing)
    TEXT_FORMAT(p->found->missing, "%.*s", (int)(p->at - start), start);
  return true;
}

/* The next character, if it is one of `signs`; else zero. */
static int take_sign(parser *p, const char *signs) {
  p->at += strspn(p->at, " \t");
  return *p->at && strchr(signs, *p->at) ? *p->at++ : 0;
}

static bool parse_sum(parser *p, double *value);

static bool parse_factor(parser *p, double *value) {
  if (take_sign(p, "(")) return parse_sum(p, value) && (take_sign(p, ")") || expected(p, "')'"));
  if (isalpha((unsigned char)*p->at)) return parse_path(p, value);
  char *end;
  *value = strtod(p->at, &end);
  if (end == p->at) return expected(p, "a number, a run's name or '('");
  p->at = end;
  return true;
}

static bool parse_power(parser *p, double *value) {
  double exponent = 1;
  if (!parse_factor(p, value) || (take_sign(p, "^") && !parse_power(p, &exponent))) return false;
  *value = isnan(*value + exponent) ? NAN : pow(*value, exponent); /* pow would hide a missing figure */
  return true;
}

static bool parse_product(parser *p, double *value) {
  if (!parse_power(p, value)) return false;
  double next = NAN;
  for (int sign; (sign = take_sign(p, "*/")); *value = sign == '*' ? *value * next : *value / next)
    if (!parse_power(p, &next)) return false;
  return true;
}

static bool parse_sum(parser *p, double *value) {
  if (!parse_product(p, value)) return false;
  double next = NAN;
  for (int sign; (sign = take_sign(p, "+-")); *value += sign == '+' ? next : -next)
    if (!parse_product(p, &next)) return false;
  return true;
}

bool formula_evaluate(const char *text, record_finder *find, void *context, formula_result *found,
                      failure *why) {
  parser p = {text, find, context, found, why};
  *found = (formula_result){NAN};
  return parse_sum(&p, &found->value) && (!*p.at || expected(&p, "one of + - * / ^"));
}
