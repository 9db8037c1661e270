# What `reproduce` and `score` carry inside the executable: the published tables, and facts about the sources.
EMBEDDED_TEXTS += text/tables.c text/source_facts.c

$(BUILD)/text/tables.c: $(sort $(wildcard cases/tables/*.ini)) tools/embed
	$(call SAY,embed) tools/embed table built_in_table $(filter %.ini,$^) > $@

PROGRAM_SOURCES := $(sort $(shell find include support domain reference kernels harness -name '[!.]*.[ch]'))
$(BUILD)/text/source_facts.c: $(PROGRAM_SOURCES) $(wildcard examples/*.[ch]) tools/source-facts
	$(call SAY,count) tools/source-facts $(PROGRAM_SOURCES) > $@
