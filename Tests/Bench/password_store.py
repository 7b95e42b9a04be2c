"""set and ls, beside pass, and how the import of a store grows."""

from harness import Bench, legacy_sets
from store import CHANGE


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


def import_growth(bench: Bench) -> None:
    bench.shell("printf 'made-up\\nlogin: ann\\n' | gpg --batch --encrypt -r bench@example.com -o entry.gpg")
    counts = (200, 20)
    for count in counts:
        bench.shell(f"mkdir store-{count}; for n in $(seq {count}); do cp entry.gpg store-{count}/$n.gpg; done")
    commands = (f"vault --vault imported.vault import store-{count}" for count in counts)
    many, few = bench.time(*commands, runs=3, prepare="rm -f imported.vault; vault init imported.vault")
    bench.ratio(f"`import`, a `pass` store, {counts[0]} entries", many, "a tenth", few, 12)


def run(bench: Bench) -> None:
    bench.shell(f"cp {bench.vault_of(10_000)} set-medium.vault")
    make_password_store(bench, 100_000)
    try:
        bench.drop_programs("gpg tree")
        ours, theirs = bench.time(f"vault --vault set-medium.vault {CHANGE}", "pass insert -m -f bench", runs=100)
        bench.ratio("`set`, 10,000 sets", ours, "`pass insert`", theirs, 1)
        ours, theirs = bench.time(f"vault --vault {bench.vault_of(100_000)} ls", "pass ls", runs=3)
        bench.ratio("`ls`, 100,000 sets", ours, "`pass ls`", theirs, 0.05)
        import_growth(bench)
    finally:
        bench.shell("gpgconf --kill all")
