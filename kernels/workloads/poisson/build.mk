# The dimension is a run-time value, since only the assembly depends on it.
$(eval $(call workload,poisson,1-8 1-4,reference/poisson/solver.c $(addprefix kernels/workloads/poisson/,driver.c cost_model.c),\
  kernels/workloads/poisson/program.c))
