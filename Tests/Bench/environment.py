"""run, beside sops."""

import json

from harness import Bench, hex_digits

SECRETS = {f"KEY_{index:05}": hex_digits(f"run {index}", 40) for index in range(10_000)}
# Spread over the whole vault, so that no two share a page.
CHOSEN = list(SECRETS)[::500]


def run_commands(bench: Bench, program: str = "vault") -> tuple[str, str]:
    """`run` with 20 secrets in one folder, and with 20 spread out."""
    gathered = {f"prod/{name}" if name in CHOSEN else name: value for name, value in SECRETS.items()}
    return (
        f"{program} --vault {bench.vault_with(gathered, 'folder', program)} run prod/ -- true",
        f"{program} --vault {bench.vault_with(SECRETS, 'spread', program)} run {' '.join(CHOSEN)} -- true",
    )


def run(bench: Bench) -> None:
    (bench.folder / "twenty.json").write_text(json.dumps({name: SECRETS[name] for name in CHOSEN}))
    bench.env |= {"SOPS_AGE_KEY_FILE": "age.key", "SOPS_DISABLE_VERSION_CHECK": "1"}
    bench.shell(f"sops encrypt --age {bench.age_recipient} twenty.json > twenty.sops.json")
    folder, spread, theirs = bench.time(*run_commands(bench), "sops exec-env twenty.sops.json true")
    bench.ratio("`run`, 20 of 10,000 secrets, in one folder", folder, "`sops exec-env`", theirs, 0.15)
    bench.ratio("`run`, 20 of 10,000 secrets, spread out", spread, "`sops exec-env`", theirs, 0.15)
    bench.ratio("`run`, 20 of 10,000 secrets, spread out", spread, "in one folder", folder, 1.3)
