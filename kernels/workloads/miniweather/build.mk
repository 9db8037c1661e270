$(eval $(call workload,miniweather,2-8 2-4,reference/miniweather/solver.c \
  $(addprefix kernels/workloads/miniweather/,driver.c cost_model.c),kernels/workloads/miniweather/program.c))
