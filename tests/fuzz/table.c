/* Any text gives a table or a message. */
#include "harness/reproduce/table_file.h"
#include "tests/fuzz/input_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  failure why = {0};
  json_t *table = table_load(input_file(data, size), &why);
  if (!table && !why.message[0]) abort();
  json_decref(table);
  return 0;
}
