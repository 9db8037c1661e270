#include "harness/workloads/workload.h"

const workload *workload_at(int number) {
  static const workload *const all[] = {
      &EULER_WORKLOAD,      &UNSTRUCTURED_WORKLOAD, &CLOVERLEAF_WORKLOAD, &MINIWEATHER_WORKLOAD,
      &MICROHYDRO_WORKLOAD, &POISSON_WORKLOAD,      &PRIMITIVES_WORKLOAD, NULL};
  return all[number];
}

const workload *workload_of(const flow_case *flow, const overrides *changes) {
  bool on_mesh = changes->mesh_path || case_has_mesh(flow);
  return flow->kind == &EULER_WORKLOAD && on_mesh ? &UNSTRUCTURED_WORKLOAD : flow->kind;
}
