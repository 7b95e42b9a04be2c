"""get, set, ls, run, merge and member rm, beside another build of vault. Each program works on vaults that it made."""

from collections.abc import Callable

from environment import run_commands
from harness import Bench
from projects import make_service
from store import CHANGE, GET
from teams import make_sides

PROGRAMS = ("vault", "baseline")


def get_by_other_keys(bench: Bench, get: Callable[[str], str], compare: Callable[..., None]) -> None:
    """Each program has an agent of its own, which `env` leads it to."""

    def with_agent(program: str, command: str) -> str:
        return f"env XDG_RUNTIME_DIR={bench.folder}/agent-of-{program} {command}"

    bench.shell('umask 077; echo "$VAULT_KEY" > baseline.key')
    for program in PROGRAMS:
        unlock = f"{program} --vault {bench.vault_of(1_000, program)} unlock --for 10m"
        bench.shell(f"mkdir -m 700 agent-of-{program}; {with_agent(program, unlock)}")
    key = bench.env.pop("VAULT_KEY")
    try:
        compare("`get` with a key file", lambda program: f"{get(program)} --key-file baseline.key", runs=600)
        compare("`get` through the agent", lambda program: with_agent(program, get(program)), runs=600)
    finally:
        bench.env["VAULT_KEY"] = key
        for program in PROGRAMS:
            bench.shell(with_agent(program, f"{program} lock"))


def remove_members(bench: Bench) -> None:
    """One leaver had the whole vault. The other had one folder, so every value must be set against theirs."""
    bench.env["XDG_STATE_HOME"] = f"{bench.folder}/leavers-state"
    for program in PROGRAMS:
        team = f"{program} --vault {program}-team.vault"
        bench.shell(f"cp {bench.vault_of(100_000, program)} {program}-team.vault; {team} add dev/key --generate")
        bench.shell(f"{team} member add whole --new-key --yes; {team} member add part --new-key --only dev/ --yes")
    # Local state would remember the removal.
    fresh = "rm -rf leavers-state" + "".join(f"; cp {name}-team.vault {name}-left.vault" for name in PROGRAMS)
    for member, had in (("whole", "the whole vault"), ("part", "one folder")):
        lines = (f"{program} --vault {program}-left.vault member rm {member}" for program in PROGRAMS)
        ours, theirs = bench.time(*lines, runs=5, prepare=fresh)
        bench.ratio(f"`member rm` of someone with {had}, 100,000 sets", ours, "the baseline", theirs, 2)
    del bench.env["XDG_STATE_HOME"]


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
    get_by_other_keys(bench, on(1_000, GET), compare)
    bench.shell("mkdir -p outside")
    for count in (1_000, 10_000):
        compare(f"`set`, {count:,} sets", on_copy(count, "outside"), runs=200)
    remove_members(bench)
    compare("`ls`, 100,000 sets", on(100_000, "ls"), runs=20)
    compare("`run`, 20 of 10,000 secrets, in one folder", lambda program: run_commands(bench, program)[0])
    compare("`run`, 20 of 10,000 secrets, spread out", lambda program: run_commands(bench, program)[1])
    compare(
        "`run -e`, 40 of a project's 160 variables",
        lambda program: f"env -C {make_service(bench, program)} {program} run -e prod -- true",
        runs=600,
    )
    compare(
        "`merge`, 10,000 sets that differ in 10",
        lambda program: f"{program} --vault {program}-work.vault merge {program}-theirs.vault",
        runs=100,
        prepare="; ".join(make_sides(bench, program) for program in PROGRAMS),
    )
