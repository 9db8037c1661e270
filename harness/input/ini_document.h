/* An INI text as a list of sections and keys that remember their lines. inih does the parsing. */
#pragma once

#include "support/failure.h"

enum { LONGEST_INI_LINE = 190 };

/* A section's header comes as an entry with an empty key. */
typedef struct {
  int line;
  char key[64], value[LONGEST_INI_LINE + 1];
} ini_entry;

typedef struct {
  const char *source;
  ini_entry *entries;
  int count;
} ini_document;

/* Free `entries` afterwards, on failure too. */
bool ini_document_parse(const char *text, const char *source, int most_entries, ini_document *document,
                        failure *why);

/* Puts "source:line: " before the message, and returns false. */
bool ini_blame(const ini_document *document, const ini_entry *entry, failure *why);
