# Installing, and the archives. docs/installing.md describes them.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*EULERMARK_VERSION "\(.*\)"/\1/p' harness/cli/version.h)
.PHONY: install uninstall dist selfcontained

# The program finds lib/ beside its real self, and the link to it is relative, so the tree can be moved.
install uninstall: export ROOT = $(DESTDIR)$(PREFIX)
install: all uninstall
	@cd "$$(mkdir -p "$$ROOT" && echo "$$ROOT")" && mkdir -p bin include lib/eulermark lib/pkgconfig share/eulermark \
	  share/doc/eulermark share/man/man1 share/bash-completion/completions
	@cp -R $(BUILD)/eulermark $(BUILD)/lib "$$ROOT/lib/eulermark" && ln -s ../lib/eulermark/eulermark "$$ROOT/bin"
	@cp include/eulermark_port.h "$$ROOT/include" && cp -R cases examples "$$ROOT/share/eulermark"
	@cp -R README.md CHANGELOG.md LICENSE docs "$$ROOT/share/doc/eulermark"
	@sed 's/VERSION/$(VERSION)/' packaging/eulermark.pc > "$$ROOT/lib/pkgconfig/eulermark.pc"
	@$(BUILD)/eulermark --help | packaging/man-page $(VERSION) > "$$ROOT/share/man/man1/eulermark.1"
	@cp packaging/completion.bash "$$ROOT/share/bash-completion/completions/eulermark"
	@echo "installed $$ROOT/bin/eulermark"

# After the build, so that one that fails leaves the old installation.
uninstall: $(if $(filter install,$(MAKECMDGOALS)),all)
	@[ ! -d "$$ROOT" ] || { cd "$$ROOT" && rm -rf bin/eulermark include/eulermark_port.h lib/eulermark lib/pkgconfig/eulermark.pc \
	  share/eulermark share/doc/eulermark share/man/man1/eulermark.1 share/bash-completion/completions/eulermark; }

dist:
	@git diff --quiet HEAD || echo 'the archive holds the last commit, and not your changes since'
	git archive --prefix=eulermark-$(VERSION)/ -o $(BUILD)/eulermark-$(VERSION).tar.gz HEAD

selfcontained: all
	@packaging/selfcontained $(BUILD) $(BUILD)/eulermark-$(VERSION)-selfcontained
