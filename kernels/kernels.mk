# The backends, and the workloads' kernels in both forms.
KERNEL_HEADERS := $(wildcard domain/box.h reference/*/*.h kernels/*.h kernels/*/*.h kernels/workloads/*/*.h)

# $(call kernel_text,SYMBOL,FILE)
define kernel_text
$(BUILD)/text/$(1).c: $(2) $(KERNEL_HEADERS) tools/embed
	$$(call SAY,embed) tools/embed kernel $(1) $(2) > $$@
endef
$(eval $(call kernel_text,opencl_dialect_text,kernels/opencl/dialect.h))
$(eval $(call kernel_text,gpu_dialect_text,kernels/gpu/dialect.h))

GPU_COMPILER := kernels/gpu/compile.c text/gpu_dialect_text.c
$(eval $(call plugin,backend-serial,,kernels/cpu/runtime.c kernels/serial/tasks.c))
$(eval $(call plugin,backend-openmp,openmp,kernels/cpu/runtime.c kernels/openmp/tasks.c))
$(eval $(call plugin,backend-opencl,opencl,kernels/opencl/runtime.c text/opencl_dialect_text.c))
$(eval $(call plugin,backend-cuda,cuda,kernels/gpu/runtime.c $(GPU_COMPILER),-lcuda))
$(eval $(call plugin,backend-hip-amd,hip-amd,kernels/gpu/runtime.c $(GPU_COMPILER)))
$(eval $(call plugin,backend-hip-nvidia,hip-nvidia,kernels/gpu/runtime.c $(GPU_COMPILER)))
$(eval $(call plugin,profiler-cupti,cupti,kernels/cuda/cupti_activity.c kernels/cuda/cupti_counters.c))
$(eval $(call plugin,compiler-cuda,cuda,kernels/cuda/resources.c $(GPU_COMPILER)))
$(eval $(call plugin,compiler-hip,hip-amd,kernels/hip/resources.c $(GPU_COMPILER)))

# Native kernels are compiled for each ISA level and math mode, and one is chosen at run time.
IS_X86 := $(findstring x86_64,$(shell $(CC) -dumpmachine))
IS_CLANG := $(findstring clang,$(shell $(CC) --version))
ISA_LEVELS ?= $(if $(IS_X86),v4 v3) base
MATH_MODES ?= strict fast
VECTORISE ?= -O3 $(if $(IS_CLANG),,--param vect-epilogues-nomask=0)
base_FLAGS := $(if $(IS_X86),,$(VECTORISE))
v3_FLAGS := $(VECTORISE) -march=x86-64-v3
v4_FLAGS := $(VECTORISE) -march=x86-64-v4 -mprefer-vector-width=512
# Not -ffast-math, which would drop the test for cells outside the physical range.
fast_FLAGS := -ffp-contract=fast -freciprocal-math -fno-signed-zeros

# The level `host` stands for the one that this machine would choose at run time.
HOST_MACROS = $(if $(IS_X86),$(shell $(CC) -march=native -dM -E -xc /dev/null))
HOST_ISA = $(if $(filter __AVX512VL__,$(HOST_MACROS)),v4,$(if $(filter __AVX2__,$(HOST_MACROS)),v3,base))
FAST_ISA_LEVELS ?= $(ISA_LEVELS)
flavours_of = $(sort $(foreach isa,$(2),$(if $(filter host,$(isa)),$(HOST_ISA),$(isa))_$(1)))
FLAVOURS := $(foreach math,$(MATH_MODES),$(call flavours_of,$(math),$(if $(filter fast,$(math)),$(FAST_ISA_LEVELS),$(ISA_LEVELS))))
flavour_flags = -DFLAVOUR=$(1) -g0 $(if $(IS_CLANG),-Wno-pass-failed) $(foreach word,$(subst _, ,$(1)),$($(word)_FLAGS))
$(foreach flavour,$(FLAVOURS),$(foreach instance,$(INSTANCES),\
  $(eval $(call object_rule,obj-$(instance)-$(flavour),$(call instance_flags,$(instance)) $(call flavour_flags,$(flavour))))))

# See kernels/flop_counter.h.
$(BUILD)/%/cost_model.o: COMPILE += -O0 -U_FORTIFY_SOURCE
COUNTED_ROUTINES := $(foreach routine,add sub mul div,-Wl,--wrap=__$(routine)tf3)

KERNEL_OBJECTS := $(call objects,obj,$(wildcard kernels/*.c))

# $(call workload,NAME,INSTANCES,SOURCES,PLAIN_SOURCES[,ONLY_MATH]). Of kernels/workloads/NAME, gpu_program.h becomes NAME_kernel_text
# and native.c is compiled for each instance and flavour. SOURCES are compiled for each instance, PLAIN_SOURCES once.
define workload
$(call kernel_text,$(1)_kernel_text,kernels/workloads/$(1)/gpu_program.h)
KERNEL_OBJECTS += $(call objects,obj,text/$(1)_kernel_text.c $(4)) $(foreach instance,$(2),$(call objects,obj-$(instance),$(3)) \
  $(foreach flavour,$(filter %$(5),$(FLAVOURS)),$(call objects,obj-$(instance)-$(flavour),kernels/workloads/$(1)/native.c)))
INSTANCED_SOURCES += $(3) kernels/workloads/$(1)/native.c
$(foreach source,$(3) kernels/workloads/$(1)/native.c,$(eval FIRST_INSTANCE_$(source) := $(firstword $(2))))
endef
include $(sort $(wildcard kernels/workloads/*/build.mk))
