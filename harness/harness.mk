# The executable, and the library of all its parts that the tests link too.
$(eval $(call plugin,network-mpi,mpi,harness/transport/mpi_network.c))
$(eval $(call plugin,topology-hwloc,hwloc,harness/measure/hwloc_topology.c))

$(BUILD)/text/cases.c: $(sort $(wildcard cases/*.ini)) tools/embed
	$(call SAY,embed) tools/embed table built_in_case $(filter %.ini,$^) > $@

$(BUILD)/text/golden.c: cases/golden.txt $(sort $(wildcard cases/golden-*.txt)) tools/embed
	$(call SAY,embed) tools/embed table golden $(filter %.txt,$^) > $@

# An archive from `make dist` names its commit in a file.
COMMIT := $(or $(shell grep -o '^[0-9a-f]\{12\}' packaging/commit),$(shell git describe --always --dirty --abbrev=12 2>/dev/null),unknown)
$(shell mkdir -p $(BUILD)/text)
VERSION_SOURCE := const char build_commit[] = "$(COMMIT)", build_compiler[] = "$(if $(IS_CLANG),,gcc )" __VERSION__, \
  build_flags[] = "$(subst ",\",$(strip $(CFLAGS) $(STRICT_MATH) $(SANITIZERS); kernels $(VECTORISE)))";
$(call remember,$(BUILD)/text/version.c,$(VERSION_SOURCE))

PLUGIN_SOURCES += harness/transport/mpi_network.c harness/measure/hwloc_topology.c
LIBRARY_SOURCES := $(filter-out harness/cli/main.c $(INSTANCED_SOURCES) $(PLUGIN_SOURCES) $(if $(filter png,$(FOUND)),,harness/output/picture.c), \
  $(wildcard support/*.c domain/*.c reference/*.c reference/*/*.c harness/*/*.c harness/*/*/*.c)) text/cases.c text/golden.c text/version.c
LIBRARY := $(KERNEL_OBJECTS) $(call objects,obj,$(LIBRARY_SOURCES) $(EMBEDDED_TEXTS))

# Linked in where static libraries exist, so that the executable runs on a machine that lacks them.
static_or_shared = $(firstword $(filter /%,$(shell $(CC) -print-file-name=lib$(1).a)) -l$(1))
LIBS := $(COUNTED_ROUTINES) $(call static_or_shared,inih) $(call static_or_shared,jansson) $(call with,png,$(call static_or_shared,png) $(call static_or_shared,z)) $(SYSTEM_LIBS)

$(BUILD)/eulermark: $(LIBRARY) $(call objects,obj,harness/cli/main.c)
	$(call SAY,link) $(LINK) $^ -o $@ $(LIBS)
