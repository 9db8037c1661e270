$(eval $(call workload,ceilings,1-8 1-4,,kernels/workloads/ceilings/driver.c,strict))
