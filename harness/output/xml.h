#pragma once

#include <stdio.h>

/* Writes text that stays text, inside an element or a double-quoted attribute. */
void xml_write_text(FILE *stream, const char *text);
