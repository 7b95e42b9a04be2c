"""What a vault costs in a git repository with a long history."""

import shutil

from harness import Bench
from store import CHANGE, GET


def start_repository(bench: Bench, folder: str, sets: int) -> None:
    bench.shell(f"git init -qb main {folder}; cp {bench.vault_of(sets)} {folder}/secrets.vault")
    # Ciphertext does not compress, and trying would double the time of this file.
    for setting in ("user.name bench", "user.email bench@example.com", "gc.auto 0", "core.looseCompression 0"):
        bench.shell(f"git -C {folder} config {setting}")
    bench.shell(f"cd {folder}; git add secrets.vault; git commit -qm start")


def add_commits(bench: Bench, folder: str, count: int, sets: int) -> None:
    names = " ".join(f"r2/bucket-{index * 37 % sets:06}" for index in range(count))
    change = "vault set $name --generate --hex --length 64; git -c maintenance.auto=false commit -qam change"
    bench.shell(f"cd {folder}; for name in {names}; do {change}; done")


def git_starts(bench: Bench, command: str) -> int:
    trace = bench.folder / "git-trace"
    trace.write_text("")
    bench.shell(f"GIT_TRACE2={trace} {command}")
    return trace.read_text().count(" start ")


def in_a_clone(bench: Bench) -> None:
    start_repository(bench, "upstream", 1_000)
    add_commits(bench, "upstream", 1_999, 1_000)
    bench.shell("git clone -q upstream clone; mkdir -p outside; cp clone/secrets.vault outside")
    inside, outside = (f"vault --vault {folder}/secrets.vault" for folder in ("clone", "outside"))
    ours, theirs = bench.time(f"{inside} {GET}", f"{outside} {GET}", runs=1000)
    bench.ratio("`get` in a fresh clone with 2,000 commits, 1,000 sets", ours, "outside git", theirs, 1.05)
    count = git_starts(bench, f"{inside} {GET}")
    bench.row("Git processes that `get` starts", str(count), "0", count == 0)
    ours, theirs = bench.time(f"{inside} {CHANGE}", f"{outside} {CHANGE}", runs=200)
    bench.ratio("`set` in that clone, after the first", ours, "outside git", theirs, 2.5)
    commit = (
        "git -C clone -c user.name=bench -c user.email=bench@example.com -c maintenance.auto=false commit -qam change"
    )
    ours, theirs = bench.time(f"{inside} {CHANGE}", f"{outside} {CHANGE}", runs=100, prepare=f"{commit} --allow-empty")
    bench.ratio("`set` there with a new commit to read", ours, "outside git", theirs, 2.5)


def check_growth(bench: Bench) -> None:
    start_repository(bench, "long", 100)
    add_commits(bench, "long", 99, 100)
    shutil.copytree(bench.folder / "long", bench.folder / "short")
    add_commits(bench, "long", 900, 100)
    long, short = bench.time(*(f"vault --vault {name}/secrets.vault git check" for name in ("long", "short")), runs=5)
    bench.ratio("`git check`, 1,000 commits of 100 sets", long, "100 commits", short, 12)


def run(bench: Bench) -> None:
    in_a_clone(bench)
    check_growth(bench)
