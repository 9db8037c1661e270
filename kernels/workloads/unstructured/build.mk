$(eval $(call workload,unstructured,3-8 3-4 2-8 2-4,reference/unstructured/solver.c \
  $(addprefix kernels/workloads/unstructured/,driver.c cost_model.c),\
  $(addprefix kernels/workloads/unstructured/,program.c pattern_program.c extruded_tables.c hierarchy_tables.c arrangement.c tables.c high_order_tables.c)))
