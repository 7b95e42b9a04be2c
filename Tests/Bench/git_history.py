"""What it costs that vault watches git's history."""

import shutil

from harness import Bench

GET = "get r2/bucket-000500 secretAccessKey"
PULLED = 50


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


def after_a_pull(bench: Bench) -> None:
    start_repository(bench, "upstream", 1_000)
    bench.shell("git clone -q --no-local upstream behind")
    add_commits(bench, "upstream", PULLED, 1_000)
    get = f"vault --vault pulling/secrets.vault {GET}"
    pull = "git -C pulling pull -q --ff-only"
    # Each round starts from a clone that has none of the commits, on a machine that has seen only that clone.
    fresh = f"rm -rf pulling .local/state/vault/git; cp -R behind pulling; git -C pulling status -s; {get}"
    (pulling,) = bench.time(pull, runs=10, prepare=fresh)
    (first,) = bench.time(get, runs=10, prepare=f"{fresh}; {pull}")
    bench.ratio(f"The first `get` after a pull of {PULLED} commits, 1,000 sets", first, "that `git pull`", pulling, 1)

    shutil.copy(bench.folder / "pulling/secrets.vault", bench.folder / "outside.vault")
    inside, outside = bench.time(get, f"vault --vault outside.vault {GET}", runs=500)
    bench.ratio("`get` in a git work tree, 1,000 sets", inside, "outside one", outside, 1.1)
    count = git_starts(bench, get)
    bench.row("Git processes that a later `get` starts", str(count), "0", count == 0)


def check_growth(bench: Bench) -> None:
    start_repository(bench, "long", 100)
    add_commits(bench, "long", 99, 100)
    shutil.copytree(bench.folder / "long", bench.folder / "short")
    add_commits(bench, "long", 900, 100)
    long, short = bench.time(*(f"vault --vault {name}/secrets.vault git check" for name in ("long", "short")), runs=5)
    bench.ratio("`git check`, 1,000 commits of 100 sets", long, "100 commits", short, 12)


def run(bench: Bench) -> None:
    after_a_pull(bench)
    check_growth(bench)
