"""Reads through VaultKit's public API, beside age. VAULT_LIBRARY_BENCH is the path of the LibraryBench program."""

import os
import shlex
import statistics
from pathlib import Path

from harness import Bench


def run(bench: Bench) -> None:
    count = 10_000
    program = shlex.quote(str(Path(os.environ["VAULT_LIBRARY_BENCH"]).resolve()))
    command = f"VAULT_FILE={bench.vault_of(count)} {program} {count}"
    bench.drop_programs(program)
    # In turns, so that drift hits both alike.
    turns = [(float(bench.shell(command)), *bench.time(bench.age, runs=20)) for _ in range(15)]
    ours, age = map(statistics.median, zip(*turns))
    bench.ratio("Library, 10,000 reads of 10,000 sets", ours, "`age -d`", age, 20)
