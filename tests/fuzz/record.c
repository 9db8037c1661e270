/* Any text is compared, or gets a message. Jansson parses it, so this tries what reads the members. */
#include "harness/cli/command.h"
#include "tests/fuzz/input_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static command_context self;
  static FILE *nowhere;
  char *path = (char *)input_file(data, size);
  failure why = {0};
  if (!nowhere) nowhere = fopen("/dev/null", "w");
  self = (command_context){.out = nowhere, .record = record_create("compare")};
  if (!options_parse((char *[]){"compare", path, path, NULL}, &self.given, &why)) abort();
  if (!command_compare(&self, &why) && !why.message[0]) abort();
  command_release(&self);
  return 0;
}
