/* Any CloverLeaf deck gives a setup or a message. */
#include "harness/input/setup.h"
#include "harness/workloads/cloverleaf_case.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static flow_case flow;
  static setup job;
  char *text = strndup((const char *)data, size);
  failure why = {0};
  bool is_deck = cloverleaf_is_deck(text), is_valid = is_deck && case_parse(text, "fuzz", &flow, &why) &&
                                                      setup_create(&flow, &NO_OVERRIDES, &job, &why);
  if (is_deck && is_valid == (why.message[0] != 0)) abort();
  free(text);
  return is_deck ? 0 : -1;
}
