# `make fuzz` gives each parser to libFuzzer for FUZZ_SECONDS. Corpora and findings stay in build/fuzz.
FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang
FUZZ_TARGETS := gmsh su2 case deck table record
# The rest of the library is linked as it is.
FUZZED_SOURCES := $(filter support/text.c domain/mesh% harness/input/% harness/workloads/% harness/reproduce/% harness/score/% harness/cli/%,$(LIBRARY_SOURCES))
.PHONY: fuzz $(FUZZ_TARGETS:%=fuzz-%)

FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
$(BUILD)/obj-fuzz/%.o: %.c
	$(call SAY,compile) $(FUZZ_CC) $(LANGUAGE) $(FUZZ_FLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

$(BUILD)/fuzz/gmsh $(BUILD)/fuzz/su2: $(call objects,obj-fuzz,tests/fuzz/mesh.c)
$(addprefix $(BUILD)/fuzz/,case deck table record): $(BUILD)/fuzz/%: $(BUILD)/obj-fuzz/tests/fuzz/%.o
$(FUZZ_TARGETS:%=$(BUILD)/fuzz/%): $(call objects,obj-fuzz,$(FUZZED_SOURCES)) $(filter-out $(call objects,obj,$(FUZZED_SOURCES)),$(LIBRARY))
	$(call SAY,link) $(FUZZ_CC) $(FUZZ_FLAGS) $^ -o $@ $(LIBS)

FUZZ_SEEDS_gmsh := $(wildcard tests/fuzz/seeds/*.msh)
FUZZ_SEEDS_su2 := $(wildcard tests/fuzz/seeds/*.su2)
FUZZ_SEEDS_case := $(wildcard cases/*.ini)
FUZZ_SEEDS_deck := $(wildcard tests/fuzz/seeds/*.in)
FUZZ_SEEDS_table := $(wildcard cases/tables/*.ini)
FUZZ_SEEDS_record := $(wildcard tests/data/*.json)

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/%
	@mkdir -p $<-corpus && cp $(FUZZ_SEEDS_$*) $<-corpus
	$< $<-corpus -max_total_time=$(FUZZ_SECONDS) -timeout=5 -malloc_limit_mb=64 -artifact_prefix=$<- -verbosity=0 -print_funcs=0 -print_final_stats=1
