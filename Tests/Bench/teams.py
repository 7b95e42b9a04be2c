"""Merging, and reading a vault with a long roster."""

from harness import Bench
from store import CHANGE


def make_sides(bench: Bench, program: str) -> str:
    """Makes two copies that differ in 10 sets. Returns the script that puts ours in place as PROGRAM-work.vault."""
    for side, offset in (("ours", 0), ("theirs", 1000)):
        name = f"{program}-{side}.vault"
        bench.shell(f"cp {bench.vault_of(10_000, program)} {name}")
        for index in range(offset, 10_000, 2000):
            bench.shell(f"{program} --vault {name} set r2/bucket-{index:06} --generate --hex --length 64")
    return f"cp {program}-ours.vault {program}-work.vault; sync {program}-work.vault"


def run(bench: Bench) -> None:
    merge, one = bench.time(
        "vault --vault vault-work.vault merge vault-theirs.vault",
        f"vault --vault vault-work.vault {CHANGE}",
        runs=100,
        prepare=make_sides(bench, "vault"),
    )
    bench.ratio("`merge`, 10,000 sets that differ in 10", merge, "one `set`", one, 5)

    # The last member's slot is the last one tried.
    team = "vault --vault team.vault"
    bench.shell(f"vault init team.vault; vault --vault {bench.vault_of(1_000)} export | {team} import -")
    bench.shell(f"for n in $(seq 48); do {team} member add member-$n --new-key; done")
    bench.shell(f"for n in $(seq 75); do for r in writer reader; do {team} member role member-1 $r; done; done")
    bench.shell(f"{team} member add last $(vault keygen -o last.key)")
    bench.shell(f"{team} trust $({team} info | sed -n 's/^id *//p')")
    ours, age = bench.time(f"{team} --key-file last.key get r2/bucket-000500 secretAccessKey", bench.age, runs=1000)
    bench.ratio("`get`, 50 members and 200 roster records", ours, "`age -d`", age, 1.2)
