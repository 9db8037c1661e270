# How C files become objects and plugins.
CFLAGS ?= -O2 -g1
WERROR ?= -Werror
WARNINGS := -Wall -Wextra -Wstrict-prototypes -Wno-unused-parameter -Wno-missing-field-initializers $(WERROR)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
# These come after CFLAGS, because the bits depend on them. gcc 12's SLP pass can drop a rounding to float.
STRICT_MATH := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-tree-slp-vectorize
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. $(call with,png,-DHAVE_PNG)
COMPILE = $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(STRICT_MATH) $(WARNINGS) $(SANITIZERS) -fPIC -fvisibility=hidden -MMD -MP
LINK = $(CC) $(SANITIZERS) $(LDFLAGS)
SYSTEM_LIBS := -lm -ldl -lpthread
SAY = $(if $(V),,@echo '$(1) $@';) mkdir -p $(@D);

# Rewritten only when it changes, so that other flags or features rebuild what they touch.
define remember
$(shell mkdir -p $(BUILD); printf '%s\n' '$(2)' | cmp -s - $(1) || printf '%s\n' '$(2)' > $(1))
endef
SETTINGS := $(BUILD)/settings
$(call remember,$(SETTINGS),$(COMPILE) $(LINK) $(CUDA) $(ROCM) $(MPI_FLAGS))

# $(call object_rule,FOLDER,FLAGS): build/FOLDER/x.o comes from x.c, or from the generated build/x.c.
define object_rule
$(BUILD)/$(1)/%.o: %.c $(SETTINGS)
	$$(call SAY,compile) $$(COMPILE) $(2) -c $$< -o $$@
$(BUILD)/$(1)/%.o: $(BUILD)/%.c $(SETTINGS)
	$$(call SAY,compile) $$(COMPILE) -c $$< -o $$@
endef
objects = $(patsubst %.c,$(BUILD)/$(1)/%.o,$(2))
$(eval $(call object_rule,obj,))
$(foreach feature,$(FOUND),$(eval $(call object_rule,obj-$(feature),$($(feature)_CFLAGS))))

# Files that hold physics are compiled for each dimension and precision.
INSTANCES := 3-8 3-4 2-8 2-4 1-8 1-4
instance_flags = $(join -DDIM= -DREAL_BYTES=,$(subst -, ,$(1)))
$(foreach instance,$(INSTANCES),$(eval $(call object_rule,obj-$(instance),$(call instance_flags,$(instance)))))

SUPPORT := $(call objects,obj,support/failure.c support/text.c support/host.c support/plugin.c)

# $(call plugin,NAME,FEATURE,SOURCES,MORE_LIBS); the feature may be empty.
define plugin
ifneq ($(if $(2),$(filter $(2),$(FOUND)),always),)
all: $(BUILD)/lib/$(1).so
$(BUILD)/lib/$(1).so: $(call objects,obj$(if $(2),-$(2)),$(3)) $(SUPPORT)
	$$(call SAY,link) $$(LINK) -shared $$^ -o $$@ $($(2)_LIBS) $(4) $(SYSTEM_LIBS)
endif
endef
