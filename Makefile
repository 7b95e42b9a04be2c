PREFIX ?= /usr/local
# The installed name. Set it to keep clear of HashiCorp's vault.
NAME ?= vault

SYSTEM := $(shell uname -s)

STRICT = -Xswiftc -warnings-as-errors
# Link flags live here so that the package stays usable as a dependency.
SHIP_FLAGS = --scratch-path .build/ship --configuration release -debug-info-format none --disable-local-rpath \
	$(STRICT) $($(SYSTEM)_FLAGS)
# macOS brings Swift's libraries. .ci/setup points pkg-config at the static forms of the others.
Darwin_FLAGS = --pkg-config-path "$(TOOLS)/static" -Xswiftc -no-toolchain-stdlib-rpath
# Static and position-independent.
# A RUNPATH makes a static PIE crash at start. Looking types up by their mangled names would cost a tenth of a `get`.
Linux_FLAGS = --static-swift-stdlib -Xswiftc -no-toolchain-stdlib-rpath -Xswiftc -use-ld=lld \
	-Xswiftc -Xclang-linker -Xswiftc -static-pie \
	-Xswiftc -Xfrontend -Xswiftc -function-sections -Xlinker --symbol-ordering-file="$(HOT)" \
	-Xlinker --script="$(CURDIR)/Sources/CStartup/layout.ld" \
	-Xlinker --icf=safe -Xlinker --no-warn-symbol-ordering $(PACKED_RELOCATIONS) \
	-Xswiftc -Xfrontend -Xswiftc -disable-concrete-type-metadata-mangled-name-accessors
# A C library older than 2.36 would link packed relocations, and then not apply them.
PACKED_RELOCATIONS = $(shell getconf GNU_LIBC_VERSION 2>/dev/null \
	| awk -F '[ .]' '$$2 * 100 + $$3 >= 236 { print "-Xlinker --pack-dyn-relocs=relr" }')
# Only for the program that has Sources/CStartup/prefault.c.
PREFAULT = -Xlinker --wrap=_dl_relocate_static_pie -Xlinker --undefined=_dl_relocate_static_pie
# The broker loads the system's libcurl, so it cannot be static. It still brings Swift and libsodium along.
BROKER_BUILD = .build/ship-broker
BROKER_FLAGS = --scratch-path "$(BROKER_BUILD)" --configuration release -debug-info-format none --disable-local-rpath \
	$(STRICT) --static-swift-stdlib -Xswiftc -no-toolchain-stdlib-rpath -Xswiftc -use-ld=lld \
	-Xswiftc -Xfrontend -Xswiftc -function-sections --pkg-config-path "$(CURDIR)/$(BROKER_BUILD)/static" -Xlinker --as-needed
HOT = $(CURDIR)/.build/ship/hot-functions
UNSTRIPPED = $(CURDIR)/.build/ship/release/vault
BINARY = $(CURDIR)/.build/ship/vault
TOOLS = $(CURDIR)/.build/tools
WITH_TOOLS = PATH="$(TOOLS)/python/bin:$(TOOLS)/programs/bin:$$PATH"
# The tests' own scripts are written for GNU's tools, which .ci/setup links here on macOS.
WITH_GNU = PATH="$(TOOLS)/gnu:$$PATH"

.PHONY: build build-Linux build-Darwin broker demo test check-macos compat interop twin live lint format docs bench fuzz coverage install dist clean

build: build-$(SYSTEM)

# The hardened runtime keeps debuggers and injected libraries out. Signing for it takes no certificate.
build-Darwin:
	@.ci/setup build
	swift build $(SHIP_FLAGS) --product vault
	@rm -f "$(BINARY)"
	strip -o "$(BINARY)" "$(UNSTRIPPED)"
	codesign --force --sign - --options runtime "$(BINARY)"

# A changed program is traced and linked again, with the functions that it ran side by side: fewer pages to map at start.
build-Linux: broker
	@.ci/setup build
	@mkdir -p .build/ship && touch "$(HOT)"
	swift build $(SHIP_FLAGS) $(PREFAULT) --product vault
	@set -e; if [ ! -e "$(BINARY)" ] || [ "$(UNSTRIPPED)" -nt "$(BINARY)" ]; then \
		.ci/hot-functions "$(UNSTRIPPED)" > "$(HOT)" || echo "Tracing failed, so vault will start a little slower." >&2; \
		rm -f "$(UNSTRIPPED)" "$(BINARY)"; \
		swift build $(SHIP_FLAGS) $(PREFAULT) --product vault; \
		strip -o "$(BINARY)" "$(UNSTRIPPED)"; \
	fi

# The linker takes a shared library wherever one lies beside the static, so libsodium gets a folder of its own.
broker:
	@.ci/setup build
	@mkdir -p .build/ship "$(BROKER_BUILD)/static"
	@ln -sf "$$(pkg-config --variable=libdir libsodium)/libsodium.a" "$(BROKER_BUILD)/static"
	@sed 's|^libdir=.*|libdir=$(BROKER_BUILD)/static|' "$$(pkg-config --variable=pcfiledir libsodium)/libsodium.pc" \
		> "$(BROKER_BUILD)/static/libsodium.pc"
	swift build $(BROKER_FLAGS) --product vault-broker
	@rm -f "$(BINARY)-broker"
	strip -o "$(BINARY)-broker" "$(BROKER_BUILD)/release/vault-broker"

demo: build
	@.ci/demo "$(BINARY)"

test: build
	@.ci/setup test
	$(WITH_GNU) VAULT_BINARY="$(BINARY)" swift test $(STRICT) --skip InteropTests

# On Linux: what would not compile on a Mac.
check-macos:
	@.ci/setup build check-macos
	$(WITH_TOOLS) python3 -B Tests/MacOS/check.py .build/macos

# Holds this build to what the releases offered and stored: see Tests/Compat.
compat: build
	@.ci/setup test compat
	Tests/Compat/symbols.sh .build/compat $(STRICT)
	python3 -B Tests/Compat/check.py "$(BINARY)" .build/compat

interop: dist
	@.ci/setup test interop
	$(WITH_TOOLS) VAULT_BINARY="$(BINARY)" VAULT_DIST="$(CURDIR)/.build/dist" VAULT_INTEROP=1 \
		swift test $(STRICT) --filter InteropTests

# A vault beside a plain-text twin under real git, in both formats. SEEDS=1-500 says which histories.
twin: build
	@.ci/setup test
	for format in 1 2; do \
		python3 -B Tests/Twin/twin.py "$(BINARY)" --seeds $(or $(SEEDS),1-100) --format $$format --jobs 2 || exit; \
	done

# Makes and deletes a bucket and tokens in a real Cloudflare account, so ACCOUNT counts only on the command line.
live: build
	@.ci/setup live
	python3 -B Tests/Live/live.py "$(BINARY)" $(if $(filter command,$(origin ACCOUNT)),--account "$(ACCOUNT)")

lint:
	@.ci/setup lint
	swift format lint --strict --recursive --parallel Package.swift Sources Tests
	$(WITH_TOOLS) actionlint
	shellcheck .ci/* .github/actions/*/*.sh $$(find Tests -name '*.sh')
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
	@rm -rf .build/dist
	@.ci/dist "$(BINARY)" .build/dist "$(NAME)"

clean:
	rm -rf .build
