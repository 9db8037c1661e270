#include "kernels/solver.h"

#include <string.h>

static native_program *native_programs;

void native_program_add(native_program *program) {
  program->next = native_programs;
  native_programs = program;
}

void source_find_native(kernel_source *source, const char *name, int dimensions) {
  static const char *const flavours[2][ISA_LEVELS] = {{"base_strict", "v3_strict", "v4_strict"},
                                                      {"base_fast", "v3_fast", "v4_fast"}};
  for (const native_program *program = native_programs; program; program = program->next)
    for (int isa = 0; isa < ISA_LEVELS; isa++)
      if (strcmp(program->name, name) == 0 && program->dimensions == dimensions &&
          program->real_bytes == source->real_bytes &&
          strcmp(program->flavour, flavours[source->fast_math][isa]) == 0)
        source->native[isa] = program->kernels;
}

void source_for(kernel_source *source, const char *name, const char *text, int dimensions,
                const eulermark_problem *problem, const device_info *info) {
  *source = (kernel_source){.text = text, .real_bytes = problem->real_bytes, .fast_math = problem->fast_math};
  source_find_native(source, name, dimensions);
  source_define_common(source, info);
  source_define(source, "DIM", dimensions);
}

bool solver_fits_device(const eulermark_problem *problem, const device_info *info, int64_t bytes,
                        int64_t largest, failure *why) {
  if (problem->real_bytes == 8 && !info->has_fp64)
    return FAIL(why, FAILURE_UNAVAILABLE, "%s has no fp64", info->name);
  if (problem->real_bytes == 4 && !problem->fast_math && !info->has_exact_fp32)
    return FAIL(why, FAILURE_UNAVAILABLE, "%s lacks IEEE fp32 division or subnormals; use --math fast",
                info->name);
  if (bytes > info->memory)
    return FAIL(why, FAILURE_INPUT, "too large for the memory: it needs %s, and %s has %s free",
                text_of_bytes((double)bytes).text, info->name, text_of_bytes((double)info->memory).text);
  return largest <= info->largest_buffer ||
         FAIL(why, FAILURE_INPUT, "too large for the memory: it needs a buffer of %s, and %s allows %s",
              text_of_bytes((double)largest).text, info->name,
              text_of_bytes((double)info->largest_buffer).text);
}

void list_kernel(kernel_resources *kernels, int *count, const char *name, int group_size) {
  for (int i = 0; i < *count; i++)
    if (strcmp(kernels[i].name, name) == 0) return;
  kernel_resources *added = &kernels[(*count)++];
  *added = resources_unknown();
  added->group_size = group_size;
  TEXT_FORMAT(added->name, "%s", name);
}

void source_define_port_constants(kernel_source *source) {
#define DEFINE_CONSTANT(name) source_define(source, #name, name)
  DEFINE_CONSTANT(EULERMARK_MINMOD);
  DEFINE_CONSTANT(EULERMARK_VAN_LEER);
  DEFINE_CONSTANT(EULERMARK_MC);
  DEFINE_CONSTANT(EULERMARK_FIRST_ORDER);
  DEFINE_CONSTANT(EULERMARK_WALL);
  DEFINE_CONSTANT(EULERMARK_PERIODIC);
  DEFINE_CONSTANT(EULERMARK_INFLOW);
  DEFINE_CONSTANT(EULERMARK_FAR_FIELD);
  DEFINE_CONSTANT(EULERMARK_EXCHANGE);
}
