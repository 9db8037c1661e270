/* A device's limits, measured through the same interface that the solvers use. */
#pragma once

#include "kernels/session.h"

/* Bytes or flops a second, each the best of several tries; NaN where the device has no such thing. */
typedef struct {
  double copy, triad, update;
  double fp64_flops, fp32_flops;
  double to_device, to_host;
  double launch_seconds;
} ceilings;

bool ceilings_measure(const device_choice *choice, ceilings *limits, failure *why);

double ceilings_bandwidth(const ceilings *limits);
kernel_source ceilings_kernel_source(const device_info *info, int real_bytes);
