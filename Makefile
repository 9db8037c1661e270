# `make` builds build/eulermark and the plugins in build/lib. docs/building.md lists the targets and variables.
BUILD ?= build
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all setup demo test lint clean

ifneq ($(and $(filter setup clean,$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)
# What setup installs decides what gets built, so each goal gets a make of its own, in order.
.PHONY: $(MAKECMDGOALS) in-order
$(MAKECMDGOALS): in-order ; @:
in-order:
	@for goal in $(MAKECMDGOALS); do $(MAKE) $$goal || exit; done
else
MAKEFLAGS += $(if $(findstring jobserver,$(shell echo "$$MAKEFLAGS")),,-j$(JOBS))

all: $(BUILD)/eulermark
	@$(foreach feature,$(LEFT_OUT),echo 'left out: $($(feature)_NEEDS)';) :

setup:
	@ci/setup

lint:
	@ci/lint

clean:
	rm -rf $(BUILD)

demo: all
	$(BUILD)/eulermark devices
	$(BUILD)/eulermark verify sod forward-step --steps 50
	$(BUILD)/eulermark bench --budget 1

ifeq ($(filter setup clean,$(MAKECMDGOALS)),)
include tools/features.mk tools/rules.mk kernels/kernels.mk $(wildcard domain/*.mk cases/*.mk) harness/harness.mk tests/tests.mk tools/tools.mk \
  reports/reports.mk tests/fuzz/fuzz.mk packaging/packaging.mk
-include $(shell find $(BUILD)/obj* -name '*.d' 2>/dev/null)
endif
endif
