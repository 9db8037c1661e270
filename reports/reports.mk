# The report's package goes beside the plugins, where the executable finds it.
REPORT_FILES := reports/__main__.py $(wildcard $(addprefix reports/eulermark_report/,*.py */*.py templates/*))
all: $(REPORT_FILES:%=$(BUILD)/lib/%)
$(BUILD)/lib/reports/%: reports/%
	@mkdir -p $(@D) && cp $< $@
