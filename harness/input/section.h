/* Reads the keys of one section of a case file. The first error sticks, and later reads do nothing. */
#pragma once

#include "harness/input/case.h"
#include "harness/input/ini_document.h"
#include "support/text.h"

typedef struct {
  const ini_document *document;
  const ini_entry *header, *end;
  const char *name; /* what follows the kind, as in [state NAME] */
  flow_case *flow;
  failure *why;
} section;

/* Sections are read in passes, so that a file may give them in any order. [grid] is read in pass 0. */
enum { SECTION_PASSES = 4 };

typedef struct {
  const char *name;
  int pass;
  bool repeats;
  void (*read)(section *s);
  const char *const *keys; /* null allows any */
} section_kind;

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool section_is_healthy(const section *s) { return s->why->kind == FAILURE_NONE; }

#define REFUSE(s, entry, ...)                                                                                \
  (void)(section_is_healthy(s) &&                                                                            \
         (failure_set((s)->why, FAILURE_INPUT, __VA_ARGS__), ini_blame((s)->document, entry, (s)->why)))

/* Null if the key is absent, which for `section_require` is an error. */
const ini_entry *section_find(const section *s, const char *key);
const ini_entry *section_require(section *s, const char *key);

/* Passes on the outcome of a conversion, naming its key and line if it failed. */
bool section_converted(section *s, const ini_entry *entry, bool succeeded);

/* With a null entry these leave the value as it is. */
void section_numbers(section *s, const ini_entry *entry, int wanted, double *values);
void section_number_above(section *s, const ini_entry *entry, double bound, double *value);
void section_integer(section *s, const ini_entry *entry, int64_t least, int64_t *value);
int section_choice(section *s, const ini_entry *entry, const char *what, const char *const *names,
                   int otherwise);
bool section_answer(section *s, const ini_entry *entry, bool otherwise); /* yes or no */

/* Splits off the first word, and returns what follows it. */
const char *split_word(const char *text, short_text *word);
