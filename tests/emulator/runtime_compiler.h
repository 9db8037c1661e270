/* Stands in for NVRTC or hipRTC. The including file defines RTC, and the names that fetch an image. */
#pragma once

#include "tests/emulator/machine.h"

#include <string.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

RTC(Result) RTC(CompileProgram)(RTC(Program) prog, int numOptions, OPTION_LIST options) {
  return program_compile((program *)prog) ? 0 : 6;
}

RTC(Result)
RTC(CreateProgram)
(RTC(Program) * prog, const char *src, const char *name, int numHeaders, OPTION_LIST headers,
 OPTION_LIST includeNames) {
  *prog = (RTC(Program))program_create(src);
  return 0;
}

RTC(Result) RTC(DestroyProgram)(RTC(Program) * prog) {
  program_destroy((program *)*prog);
  return 0;
}

RTC(Result) RTC(GetProgramLogSize)(RTC(Program) prog, size_t *logSizeRet) { return *logSizeRet = 0; }

RTC(Result) GET_IMAGE_SIZE(RTC(Program) prog, size_t *size) {
  return !(*size = sizeof((program *)prog)->library);
}
RTC(Result) GET_IMAGE(RTC(Program) prog, char *image) {
  return !memcpy(image, ((program *)prog)->library, sizeof((program *)prog)->library);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
