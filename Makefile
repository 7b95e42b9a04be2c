PREFIX ?= /usr/local
# The installed name. Set it to keep clear of HashiCorp's vault.
NAME ?= vault

# Static and position-independent. Link flags live here so that the package stays usable as a dependency.
# A RUNPATH makes a static PIE crash at start. Looking types up by their mangled names would cost a tenth of a `get`.
SHIP_FLAGS = --scratch-path .build/ship --configuration release --static-swift-stdlib --disable-local-rpath \
	-debug-info-format none -Xswiftc -no-toolchain-stdlib-rpath -Xswiftc -use-ld=lld \
	-Xswiftc -Xclang-linker -Xswiftc -static-pie \
	-Xswiftc -Xfrontend -Xswiftc -function-sections -Xlinker --symbol-ordering-file=$(HOT) \
	-Xlinker --no-warn-symbol-ordering $(PACKED_RELOCATIONS) \
	-Xswiftc -Xfrontend -Xswiftc -disable-concrete-type-metadata-mangled-name-accessors
# A C library older than 2.36 would link packed relocations, and then not apply them.
PACKED_RELOCATIONS = $(shell getconf GNU_LIBC_VERSION 2>/dev/null \
	| awk -F '[ .]' '$$2 * 100 + $$3 >= 236 { print "-Xlinker --pack-dyn-relocs=relr" }')
HOT = $(CURDIR)/.build/ship/hot-functions
UNSTRIPPED = $(CURDIR)/.build/ship/release/vault
BINARY = $(CURDIR)/.build/ship/vault
TOOLS = $(CURDIR)/.build/tools
WITH_TOOLS = PATH="$(TOOLS)/python/bin:$(TOOLS)/programs/bin:$$PATH"
ARCHIVE = vault-$$("$(BINARY)" --version | cut -d' ' -f2)-linux-$$(uname -m)

.PHONY: build demo test compat interop lint format docs bench fuzz coverage install dist clean

# A changed program is traced and linked again, with the functions that it ran side by side: fewer pages to map at start.
build:
	@.ci/setup build
	@mkdir -p .build/ship && touch "$(HOT)"
	swift build $(SHIP_FLAGS) --product vault
	@set -e; if [ ! -e "$(BINARY)" ] || [ "$(UNSTRIPPED)" -nt "$(BINARY)" ]; then \
		.ci/hot-functions "$(UNSTRIPPED)" > "$(HOT)" || echo "Tracing failed, so vault will start a little slower." >&2; \
		rm -f "$(UNSTRIPPED)" "$(BINARY)"; \
		swift build $(SHIP_FLAGS) --product vault; \
		strip -o "$(BINARY)" "$(UNSTRIPPED)"; \
	fi

demo: build
	@.ci/demo "$(BINARY)"

test: build
	@.ci/setup test
	VAULT_BINARY="$(BINARY)" swift test --skip InteropTests

# Holds this build to what the release offered and stored: see Tests/Compat.
compat: build
	@.ci/setup test compat
	Tests/Compat/symbols.sh .build/compat
	python3 Tests/Compat/check.py "$(BINARY)" .build/compat

interop: build
	@.ci/setup test interop
	$(WITH_TOOLS) VAULT_BINARY="$(BINARY)" VAULT_INTEROP=1 swift test --filter InteropTests

lint:
	@.ci/setup lint
	swift format lint --strict --recursive --parallel Package.swift Sources Tests
	shellcheck .ci/* $$(find Tests -name '*.sh')
	$(WITH_TOOLS) ruff check --quiet --no-cache --line-length 120 --extend-select E,ANN Tests

format:
	swift format --in-place --recursive --parallel Package.swift Sources Tests

docs: build
	"$(BINARY)" manual markdown > docs/commands.md

# ONLY="store git" runs those files of Tests/Bench, and ONLY=headlines the quick ones. BASELINE=PATH adds rows beside
# another build of vault.
bench: build
	@.ci/setup bench
	swift build $(SHIP_FLAGS) --product LibraryBench
	$(WITH_TOOLS) VAULT_LIBRARY_BENCH="$(CURDIR)/.build/ship/release/LibraryBench" python3 Tests/Bench/run.py "$(BINARY)" \
		$(ONLY) $(if $(BASELINE),--baseline "$(BASELINE)")

# ONLY names targets, and FUZZ_SECONDS is the time for each.
fuzz:
	@.ci/setup build
	Tests/Fuzz/run.sh $(ONLY)

coverage:
	@.ci/setup build test
	.ci/coverage

install: build
	.ci/install "$(BINARY)" "$(DESTDIR)$(PREFIX)" "$(NAME)"

dist: build
	@set -e; name=$(ARCHIVE); rm -rf ".build/dist/$$name"; \
	.ci/install "$(BINARY)" ".build/dist/$$name" "$(NAME)"; \
	mkdir -p ".build/dist/$$name/share/doc/$(NAME)"; \
	cp -R README.md docs Tests/Reader/read_vault.py ".build/dist/$$name/share/doc/$(NAME)"; \
	cd .build/dist; tar --owner=0 --group=0 --sort=name -czf "$$name.tar.gz" "$$name"; \
	sha256sum "$$name.tar.gz" > "$$name.tar.gz.sha256"; echo "Made .build/dist/$$name.tar.gz"

clean:
	rm -rf .build
