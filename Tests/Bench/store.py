"""get and set, beside age."""

from harness import Bench

GET = "get r2/bucket-000500 secretAccessKey"
# A generated value differs each time, so every run is a real write.
CHANGE = "set r2/bucket-000500 --generate --hex --length 64"


def run(bench: Bench) -> None:
    small, large = (bench.vault_of(count) for count in (1_000, 100_000))
    few, many, age = bench.time(f"vault --vault {small} {GET}", f"vault --vault {large} {GET}", bench.age, runs=1000)
    bench.ratio("`get`, 1,000 sets", few, "`age -d`", age, 0.6)
    bench.ratio("`get`, 100,000 sets", many, "`age -d`", age, 0.9)
    peak = bench.peak_mebibytes(f"vault --vault {large} {GET}")
    bench.row("`get`, 100,000 sets, memory", f"{peak:.1f} MiB", "16 MiB", peak <= 16)

    for folder in ("work", "new"):
        bench.shell(f"git init -q {folder}; cp {small} {folder}/secrets.vault; git -C {folder} add secrets.vault")
    bench.shell("git -C work -c user.name=bench -c user.email=bench@example.com commit -qm start")
    bench.shell(f"mkdir plain; cp {small} plain/secrets.vault; sync")
    changes = (f"vault --vault {folder}/secrets.vault {CHANGE}" for folder in ("plain", "work", "new"))
    outside, inside, uncommitted, age = bench.time(*changes, bench.age)
    bench.ratio("`set`, 1,000 sets", outside, "`age -d`", age, 1.5)
    bench.ratio("`set`, 1,000 sets, in a git work tree", inside, "outside one", outside, 2.5)
    bench.ratio("`set`, 1,000 sets, in a repository with no commit yet", uncommitted, "outside one", outside, 2.5)
