#include "harness/output/xml.h"

#include <string.h>

void xml_write_text(FILE *stream, const char *text) {
  for (; *text; text++) {
    if (strchr("<>&\"\n\t", *text))
      fprintf(stream, "&#%d;", *text);
    else
      fputc((unsigned char)*text < ' ' ? '?' : *text,
            stream); /* XML 1.0 has no way to write the other controls */
  }
}
