/* Any text gives a case or a message. */
#include "harness/input/case.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static flow_case flow;
  char *text = strndup((const char *)data, size);
  failure why = {0};
  if (!case_parse(text, "fuzz", &flow, &why) && !why.message[0]) abort();
  free(text);
  return 0;
}
