"""run on a project, beside sops."""

import json

from harness import Bench, hex_digits


def run(bench: Bench) -> None:
    secrets = {f"TOKEN_{index}": hex_digits(f"project {index}", 40) for index in range(30)}
    settings = {f"PORT_{index}": str(3000 + index) for index in range(10)}
    variables = secrets | settings
    (bench.folder / "project.env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    (bench.folder / "project.json").write_text(json.dumps(variables))
    bench.env |= {"SOPS_AGE_KEY_FILE": "age.key", "SOPS_DISABLE_VERSION_CHECK": "1"}
    bench.shell(f"sops encrypt --age {bench.age_recipient} project.json > project.sops.json")
    bench.shell("vault --vault project.vault adopt project.env staging=project.env prod=project.env")
    ours, theirs = bench.time("vault --vault project.vault run -- true", "sops exec-env project.sops.json true")
    bench.ratio("`run`, a project of 40 variables", ours, "`sops exec-env`", theirs, 0.2)
    (bench.folder / "vault.yaml").unlink()
