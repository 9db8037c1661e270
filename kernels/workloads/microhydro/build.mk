$(eval $(call workload,microhydro,3-8 3-4,reference/microhydro/solver.c $(addprefix kernels/workloads/microhydro/,driver.c cost_model.c),\
  kernels/workloads/microhydro/program.c))
