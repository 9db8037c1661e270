# Builds the example ports. In a copy of this folder, set INCLUDE to the folder that holds eulermark_port.h.
INCLUDE ?= ../include
OUT ?= .
CFLAGS ?= -O2 -Wall -Werror
PORT = $(CC) -std=c11 $(CFLAGS) -ffp-contract=off -fno-math-errno -I$(INCLUDE) -fPIC -shared $< -o $@

# For NVIDIA GPUs, install gcc's nvptx offloading compiler and set OFFLOAD=nvptx.
# gcc does not count a data directive as a use of its variables.
OFFLOAD_FLAGS = -Wno-unused-variable $(if $(filter nvptx,$(OFFLOAD)),-fcf-protection=none -fno-stack-protector -foffload=nvptx-none \
  -foffload-options=nvptx-none="-lm -misa=sm_80",-foffload=disable)

all: $(OUT)/minimal.so $(OUT)/openacc.so $(OUT)/openmp-target.so

$(OUT)/minimal.so: minimal.c part.h scheme.h
	$(PORT) -lm

$(OUT)/openacc.so: directives.c part.h scheme.h
	$(PORT) -fopenacc $(OFFLOAD_FLAGS) -lm

$(OUT)/openmp-target.so: directives.c part.h scheme.h
	$(PORT) -fopenmp $(OFFLOAD_FLAGS) -lm
