$(eval $(call workload,euler,$(INSTANCES),reference/euler.c $(addprefix kernels/workloads/euler/,driver.c cost_model.c),\
  $(addprefix kernels/workloads/euler/,program.c option_program.c shapes.c)))
