$(eval $(call workload,primitives,1-8 1-4,reference/primitives/solver.c kernels/workloads/primitives/driver.c,\
  kernels/workloads/primitives/program.c kernels/primitives/primitives.c))
