"""get through the agent, beside age."""

from harness import Bench


def run(bench: Bench) -> None:
    vault = bench.vault_of(1_000)
    bench.shell(f"vault --vault {vault} unlock --for 10m")
    # With no key in the environment or the home folder, only the agent can open the vault.
    key = bench.env.pop("VAULT_KEY")
    try:
        ours, age = bench.time(f"vault --vault {vault} get r2/bucket-000500 secretAccessKey", bench.age, runs=1000)
    finally:
        bench.env["VAULT_KEY"] = key
        bench.shell("vault lock")
    bench.ratio("`get` through the agent, 1,000 sets", ours, "`age -d`", age, 0.7)
