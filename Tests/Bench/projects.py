"""run on a project, beside sops, and how adopt and check grow with their files."""

import json

from harness import Bench, hex_digits


def growth(bench: Bench) -> None:
    counts = (10_000, 1_000)
    for count in counts:
        (bench.folder / f"project-{count}").mkdir()
        lines = (f'TOKEN_{index}="{hex_digits(f"project {index}", 40)}"\n' for index in range(count))
        (bench.folder / f"project-{count}/.env").write_text("".join(lines))

    def commands(words: str) -> list[str]:
        return [f"sh -c 'cd project-{count}; exec vault {words}'" for count in counts]

    empty = "rm -f project-*/vault.yaml project-*/secrets.vault"
    many, few = bench.time(*commands("adopt .env"), runs=5, prepare=empty)
    bench.ratio(f"`adopt`, {counts[0]:,} variables", many, "a tenth", few, 12)
    bench.shell("; ".join([empty, *commands("adopt .env")]))
    many, few = bench.time(*commands("check"), runs=20)
    bench.ratio(f"`check`, {counts[0]:,} variables", many, "a tenth", few, 12)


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
    growth(bench)
