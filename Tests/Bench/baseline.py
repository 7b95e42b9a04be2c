"""get, set, ls, run and merge, beside another build of vault. Each program works on vaults that it made."""

from collections.abc import Callable

from environment import run_commands
from harness import Bench
from store import CHANGE, GET
from teams import make_sides

PROGRAMS = ("vault", "baseline")


def run(bench: Bench) -> None:
    def compare(work: str, command: Callable[[str], str], runs: int = 300, prepare: str | None = None) -> None:
        ours, theirs = bench.time(*map(command, PROGRAMS), runs=runs, prepare=prepare)
        bench.ratio(work, ours, "the baseline", theirs, 1)

    def on(count: int, words: str) -> Callable[[str], str]:
        return lambda program: f"{program} --vault {bench.vault_of(count, program)} {words}"

    def on_copy(count: int, folder: str) -> Callable[[str], str]:
        for program in PROGRAMS:
            bench.shell(f"cp {bench.vault_of(count, program)} {folder}/{program}-{count}.vault")
        return lambda program: f"{program} --vault {folder}/{program}-{count}.vault {CHANGE}"

    for count in (1_000, 100_000):
        compare(f"`get`, {count:,} sets", on(count, GET), runs=600)
    bench.shell("mkdir outside; git init -q inside")
    for count in (1_000, 10_000):
        compare(f"`set`, {count:,} sets", on_copy(count, "outside"), runs=200)
    in_work_tree = on_copy(1_000, "inside")
    bench.shell("git -C inside add .")
    compare("`set`, 1,000 sets, in a git work tree", in_work_tree, runs=200)
    compare("`ls`, 100,000 sets", on(100_000, "ls"), runs=20)
    compare("`run`, 20 of 10,000 secrets, in one folder", lambda program: run_commands(bench, program)[0])
    compare("`run`, 20 of 10,000 secrets, spread out", lambda program: run_commands(bench, program)[1])
    compare(
        "`merge`, 10,000 sets that differ in 10",
        lambda program: f"{program} --vault {program}-work.vault merge {program}-theirs.vault",
        runs=100,
        prepare="; ".join(make_sides(bench, program) for program in PROGRAMS),
    )
