"""get, set, ls and import, beside age and pass."""

from harness import Bench, legacy_sets


def make_password_store(bench: Bench, count: int) -> None:
    """A file per field. `pass ls` opens none of them, so they are left empty."""
    bench.shell("gpg --batch --passphrase '' --quick-generate-key bench@example.com future-default default never")
    bench.shell("pass init bench@example.com")
    for fields in legacy_sets(count):
        folder = bench.folder / ".password-store/r2" / fields["bucketName"]
        folder.mkdir(parents=True)
        for name in fields:
            (folder / f"{name}.gpg").touch()
    bench.shell("sync")


def run(bench: Bench) -> None:
    small, medium, large = (bench.vault_of(count) for count in (1_000, 10_000, 100_000))
    get = "get r2/bucket-000500 secretAccessKey"
    few, many, age = bench.time(f"vault --vault {small} {get}", f"vault --vault {large} {get}", bench.age, runs=1000)
    bench.ratio("`get`, 1,000 sets", few, "`age -d`", age, 0.6)
    bench.ratio("`get`, 100,000 sets", many, "`age -d`", age, 0.9)
    peak = bench.peak_mebibytes(f"vault --vault {large} {get}")
    bench.row("`get`, 100,000 sets, memory", f"{peak:.1f} MiB", "16 MiB", peak <= 16)

    # A generated value differs each time, so every run is a real write.
    change = "set r2/bucket-000500 --generate --hex --length 64"
    bench.shell(f"cp {small} set-small.vault; cp {medium} set-medium.vault; sync")
    ours, age = bench.time(f"vault --vault set-small.vault {change}", bench.age)
    bench.ratio("`set`, 1,000 sets", ours, "`age -d`", age, 1.5)

    make_password_store(bench, 100_000)
    try:
        ours, theirs = bench.time(f"vault --vault set-medium.vault {change}", "pass insert -m -f bench", runs=100)
        bench.ratio("`set`, 10,000 sets", ours, "`pass insert`", theirs, 1)
        ours, theirs = bench.time(f"vault --vault {large} ls", "pass ls", runs=3)
        bench.ratio("`ls`, 100,000 sets", ours, "`pass ls`", theirs, 0.05)
    finally:
        bench.shell("gpgconf --kill all")

    imports = (f"vault --vault new.vault import sets-{count}.json" for count in (100_000, 10_000))
    many, few = bench.time(*imports, runs=5, prepare="rm -f new.vault; vault init new.vault")
    bench.ratio("`import`, 100,000 sets", many, "10,000 sets", few, 12)
