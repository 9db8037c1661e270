# The report's package goes beside the plugins, where the executable finds it.
REPORT_FILES := reports/__main__.py $(wildcard $(addprefix reports/eulermark_report/,*.py */*.py templates/*))
all: $(REPORT_FILES:%=$(BUILD)/lib/%)
$(BUILD)/lib/reports/%: reports/%
	@mkdir -p $(@D) && cp $< $@

# Its tests count among the others, unless TESTS names a few. `make report-test` runs them alone.
REPORT_LOG := $(BUILD)/tests/reports.log
.PHONY: $(REPORT_LOG) report-test
$(REPORT_LOG): all
	@mkdir -p $(@D); python3 -B reports/tests $(BUILD)/eulermark > $@ 2>&1 || \
	  echo '[  FAILED  ] reports ended with an error' >> $@; echo 'tested reports'
test: $(if $(filter file,$(origin TESTS)),$(REPORT_LOG))
report-test: $(REPORT_LOG)
	@tests/summarise $^
