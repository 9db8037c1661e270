#include "kernels/gpu/compile.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef USE_HIP
#include "kernels/hip/headers.h"
#define RTC(name) hiprtc##name
#define GET_IMAGE_SIZE hiprtcGetCodeSize
#define GET_IMAGE hiprtcGetCode
#else
#include <nvrtc.h>
#define RTC(name) nvrtc##name
#define GET_IMAGE_SIZE nvrtcGetCUBINSize
#define GET_IMAGE nvrtcGetCUBIN
#endif

extern const char gpu_dialect_text[];

static RTC(Result) compile_for(RTC(Program) program, const char *architecture, bool fast_math) {
  char target[96];
  TEXT_FORMAT(target, "--gpu-architecture=%s", architecture);
#ifdef __HIP_PLATFORM_AMD__
  const char *options[] = {target, "-O3", fast_math ? "-ffp-contract=fast" : "-ffp-contract=off",
                           fast_math ? "-freciprocal-math" : "-fno-gpu-flush-denormals-to-zero"};
#else
  const char *options[] = {target, "--ptxas-options=-v", "--disable-warnings",
                           fast_math ? "--use_fast_math" : "--fmad=false"};
#endif
  return RTC(CompileProgram)(program, COUNT_OF(options), options);
}

static RTC(Result) take_results(RTC(Program) program, RTC(Result) outcome, compiled_program *compiled) {
  size_t log_bytes = 0;
  RTC(GetProgramLogSize)(program, &log_bytes);
  compiled->log = calloc(log_bytes + 1, 1);
  if (compiled->log && log_bytes > 0) RTC(GetProgramLog)(program, compiled->log);
  if (outcome == 0) outcome = GET_IMAGE_SIZE(program, &compiled->image_bytes);
  if (outcome != 0) return outcome;
  compiled->image = calloc(compiled->image_bytes + 1, 1);
  return compiled->image ? GET_IMAGE(program, compiled->image) : outcome;
}

bool gpu_compile(const kernel_source *source, const char *architecture, compiled_program *compiled,
                 failure *why) {
  *compiled = (compiled_program){0};
  char *text;
  if (asprintf(&text, "%s%s%s", source->definitions, gpu_dialect_text, source->text) < 0)
    return FAIL(why, FAILURE_INPUT, "out of memory");
  RTC(Program) program;
  RTC(Result) outcome = RTC(CreateProgram)(&program, text, "kernels.cu", 0, NULL, NULL);
  if (outcome == 0) {
    outcome = take_results(program, compile_for(program, architecture, source->fast_math), compiled);
    RTC(DestroyProgram)(&program);
  }
  free(text);
  if (outcome == 0 && compiled->image && compiled->log) return true;
  failure_set(why, FAILURE_CHECK, "the kernels did not compile for %s: %s: %s", architecture,
              RTC(GetErrorString)(outcome), compiled->log ? compiled->log : "");
  free(compiled->image);
  free(compiled->log);
  return false;
}
