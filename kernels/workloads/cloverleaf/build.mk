$(eval $(call workload,cloverleaf,2-8 2-4,reference/cloverleaf/solver.c $(addprefix kernels/workloads/cloverleaf/,driver.c cost_model.c),\
  kernels/workloads/cloverleaf/program.c))
