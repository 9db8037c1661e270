# Microbenchmarks, whole-command timings and clang-tidy.
.PHONY: microbench microbench-build walltime tidy

$(eval $(call object_rule,obj-microbench,$(call instance_flags,2-8) $(VECTORISE) $(if $(IS_X86),-march=native)))
$(BUILD)/microbench: tools/microbench/binding.cpp $(call objects,obj-microbench,tools/microbench/pieces.c)
	$(call SAY,link) $(CXX) -I. -O2 -Wall -Wextra $(WERROR) $^ -o $@ -lbenchmark -lpthread

microbench-build: $(BUILD)/microbench
microbench: $(BUILD)/microbench
	$< --benchmark_out=$(BUILD)/microbench.json $(ARGS)

walltime: all
	tools/walltime $(BUILD)/eulermark $(BUILD)/walltime.json

# A file is checked with the flags of its feature, if that was found, and as one instance if it holds physics.
FIRST_INSTANCE_tools/microbench/pieces.c := 3-8
tidy_flags = $(LANGUAGE) $(if $(FIRST_INSTANCE_$(1)),$(call instance_flags,$(FIRST_INSTANCE_$(1))) -DFLAVOUR=base_strict) \
  $(if $(filter examples/%,$(1)),-Iinclude -fopenmp) $(if $(filter tests/%,$(1)),$(TEST_FLAGS))
TIDY_openmp := kernels/openmp/tasks.c
TIDY_opencl := kernels/opencl/runtime.c
TIDY_cuda := kernels/cuda/resources.c $(wildcard kernels/gpu/*.c)
TIDY_cupti := $(wildcard kernels/cuda/cupti*.c) tests/emulator/cuda.c tests/emulator/machine.c
TIDY_hip-amd := kernels/hip/resources.c $(wildcard kernels/gpu/*.c) tests/emulator/hip.c
TIDY_mpi := harness/transport/mpi_network.c
TIDY_hwloc := harness/measure/hwloc_topology.c
TIDY_png := harness/output/picture.c
TIDY_core := $(filter-out $(foreach feature,$(FEATURES),$(TIDY_$(feature))), \
  $(wildcard $(addsuffix /*.c,support domain reference reference/* kernels kernels/* kernels/*/* harness/* harness/*/* examples tests tests/* tools/*)))

define tidy_rule
tidy: $(TIDY_$(1):%=tidy-$(1)/%)
tidy-$(1)/%:
	@clang-tidy --quiet $$* -- $$(call tidy_flags,$$*) $($(1)_CFLAGS) 2>/dev/null
endef
$(foreach feature,core $(FOUND),$(eval $(call tidy_rule,$(feature))))
tidy: tidy-binding
tidy-binding:
	@clang-tidy --quiet --checks=-clang-analyzer-* tools/microbench/binding.cpp -- -I. 2>/dev/null
