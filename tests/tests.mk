# Each tests/test_*.c is a cmocka program. They run side by side, and the last line adds them up.
TEST_FLAGS := -DBUILD_FOLDER='"$(BUILD)"'
TESTS ?= $(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c))
TEST_LOGS := $(TESTS:%=$(BUILD)/tests/%.log)
.PHONY: $(TEST_LOGS) example-ports sanitized-test

$(eval $(call object_rule,obj-tests,$(TEST_FLAGS)))
$(BUILD)/test_%: $(BUILD)/obj-tests/tests/test_%.o $(call objects,obj-tests,$(wildcard tests/support/*.c)) $(LIBRARY)
	$(call SAY,link) $(LINK) $^ -o $@ -lcmocka $(LIBS)

example-ports:
	@mkdir -p $(BUILD)/examples && $(MAKE) -s -C examples CC=gcc OUT=$(abspath $(BUILD)/examples)

# Stand-ins for the vendors' libraries, which run the CUDA and HIP kernels on the host; see tests/emulator/machine.h.
EMULATORS := $(call with,cupti,$(BUILD)/emulator/libcuda.so.1) $(call with,hip-amd,$(BUILD)/emulator/libhip.so)
$(BUILD)/emulator/libcuda.so.1: $(call objects,obj-cupti,tests/emulator/cuda.c tests/emulator/machine.c)
	$(call SAY,link) $(LINK) -shared -Wl,-soname,libcuda.so.1 $^ -o $@ $(SYSTEM_LIBS) && ln -sf libcuda.so.1 $(@D)/libnvidia-ml.so.1
$(BUILD)/emulator/libhip.so: $(call objects,obj-hip-amd,tests/emulator/hip.c tests/emulator/machine.c)
	$(call SAY,link) $(LINK) -shared $^ -o $@ $(SYSTEM_LIBS)
$(BUILD)/obj-cupti/tests/%.o: COMPILE += -fvisibility=default
$(BUILD)/obj-hip-amd/tests/%.o: COMPILE += -fvisibility=default

$(TEST_LOGS): $(BUILD)/tests/%.log: $(BUILD)/test_% all example-ports $(EMULATORS)
	@mkdir -p $(@D); $< > $@ 2>&1 || echo '[  FAILED  ] $* ended with an error' >> $@; echo 'tested $*'

test: $(TEST_LOGS)
	@tests/summarise $^

# The tuned kernels keep one ISA level, and the tests that load vendors' compilers are left to `make test`.
# Forced inlining would copy every check, and triple the time to compile.
# The slowest tests are left out, so that CI stays within 15 minutes; SANITIZED_TESTS names others.
SANITIZED_TESTS ?= domain numbers case_file bad_input random_cases compare parallel mesh_domain mesh_files unstructured \
  field_shapes watch cloverleaf poisson primitives
sanitized-test:
	@$(MAKE) test BUILD=$(BUILD)/sanitized SANITIZE=address,undefined CFLAGS="-O1 -g1 -Dalways_inline=unused -Wno-psabi" VECTORISE=-O1 \
	  ISA_LEVELS=host MATH_MODES=strict WITHOUT="opencl cuda cupti hip-amd hip-nvidia mpi" \
	  TESTS="$(SANITIZED_TESTS)"
