/* Run-time compilation through NVRTC or hipRTC, whose calls match name for name. */
#pragma once

#include "kernels/device.h"

/* Release both with `free`. */
typedef struct {
  char *image, *log;
  size_t image_bytes;
} compiled_program;

bool gpu_compile(const kernel_source *source, const char *architecture, compiled_program *compiled,
                 failure *why);
