#!/bin/sh
# symbols.sh FOLDER [BUILD_FLAG...]: writes VaultKit's public declarations there. `diagnose-api-breaking-changes` would
# need the release's sources, and also reports `package` symbols, which are not promised.
set -eu
folder=$1
shift
swift build "$@" --target VaultKit
built=$(swift build --show-bin-path)
mkdir -p "$folder"
rm -f "$folder"/*.symbols.json
swift symbolgraph-extract -module-name VaultKit -minimum-access-level public -skip-synthesized-members \
    -target "$(swiftc -print-target-info | sed -n 's/.*"triple": "\(.*\)".*/\1/p' | head -n 1)" \
    -I "$built/Modules" -I "$built/CShim.build" -I Sources/CSodium -module-cache-path "$folder/cache" \
    -output-dir "$folder"
