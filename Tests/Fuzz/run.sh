#!/bin/sh
# Fuzzes with libFuzzer and AddressSanitizer: run.sh [TARGET...], each for FUZZ_SECONDS (300).
# The corpus, the logs and any failing input stay under .build/fuzz.
set -eu
cd "$(dirname "$0")/../.."
work=.build/fuzz
fuzzer=$work/release/fuzzer

VAULT_FUZZER=1 swift build --configuration release --product fuzzer --scratch-path "$work" \
    -Xswiftc -sanitize=fuzzer,address -Xswiftc -enable-testing

# Swift's own crash handler would keep libFuzzer from saving the input.
export SWIFT_BACKTRACE=enable=no
status=0
targets=${*:-$("$fuzzer")}
for target in $targets; do
    log=$work/$target.log
    if "$fuzzer" "$target" "$work/corpus/$target" -max_total_time="${FUZZ_SECONDS:-300}" -max_len=16384 \
        -timeout=60 -malloc_limit_mb=512 -artifact_prefix="$work/$target-" 2>"$log"; then
        echo "$target: $(tail -n 1 "$log")"
    else
        tail -n 60 "$log" >&2
        echo "$target: FAILED. Once it is fixed, keep the input in Tests/Fixtures/fuzz/$target/." >&2
        status=1
    fi
done
exit "$status"
