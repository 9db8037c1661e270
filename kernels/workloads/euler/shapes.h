/* The group of the fused GPU kernels, for a problem and a device. */
#pragma once

#include "kernels/workloads/euler/euler_port.h"

typedef struct {
  int width, height;   /* cells of a layer, with the rim; `height` is 1 below 3D */
  bool has_edge_items; /* it runs march_with_edges.h */
  int items;
  int on_a_unit; /* groups that a multiprocessor should hold at once, which caps the registers */
} euler_group;

euler_group euler_group_for(const eulermark_problem *problem, const device_choice *choice);
bool euler_group_fits(const eulermark_problem *problem, const device_choice *choice, failure *why);
int euler_group_registers(euler_group group);
