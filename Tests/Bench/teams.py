"""Merging, and reading a vault with a long roster."""

from harness import Bench


def run(bench: Bench) -> None:
    change = "--generate --hex --length 64"
    for side, offset in (("ours", 0), ("theirs", 1000)):
        bench.shell(f"cp {bench.vault_of(10_000)} {side}.vault")
        for index in range(5):
            bench.shell(f"vault --vault {side}.vault set r2/bucket-{index * 2000 + offset:06} {change}")
    merge, one = bench.time(
        "vault --vault work.vault merge theirs.vault",
        f"vault --vault work.vault set r2/bucket-000500 {change}",
        runs=100,
        prepare="cp ours.vault work.vault; sync work.vault",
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
