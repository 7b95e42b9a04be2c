"""run on a project, beside sops; get -e and ls -e beside run; and how adopt and check grow with their files."""

import json

from harness import Bench, hex_digits


def make_service(bench: Bench, program: str = "vault") -> str:
    """The folder of a project with 40 variables in each of four environments, which `program` adopted."""
    folder = f"{program}-service"
    if not (bench.folder / folder).exists():
        (bench.folder / folder).mkdir()
        names = ("dev", "staging", "preview", "prod")
        for name in names:
            lines = [f"TOKEN_{index}={hex_digits(f'{name} {index}', 40)}\n" for index in range(30)]
            lines += [f"PORT_{index}={3000 + index}\n" for index in range(10)]
            (bench.folder / folder / f"{name}.env").write_text("".join(lines))
        files = " ".join(f"{name}={name}.env" for name in names)
        bench.shell(f"cd {folder}; {program} init secrets.vault; {program} adopt {files}")
    return folder


def variables(bench: Bench) -> None:
    start = f"vault -C {make_service(bench)}"
    running, getting, listing = bench.time(
        f"{start} run -e prod -- true", f"{start} get TOKEN_7 -e prod", f"{start} ls -e all"
    )
    bench.ratio("`get -e`, a project of 160 variables", getting, "`run -e`", running, 2)
    bench.ratio("`ls -e all`, a project of 160 variables", listing, "`run -e`", running, 2)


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
    values = secrets | settings
    (bench.folder / "project.env").write_text("".join(f"{name}={value}\n" for name, value in values.items()))
    (bench.folder / "project.json").write_text(json.dumps(values))
    bench.env |= {"SOPS_AGE_KEY_FILE": "age.key", "SOPS_DISABLE_VERSION_CHECK": "1"}
    bench.shell(f"sops encrypt --age {bench.age_recipient} project.json > project.sops.json")
    bench.shell("vault --vault project.vault adopt project.env staging=project.env prod=project.env")
    ours, theirs = bench.time("vault --vault project.vault run -- true", "sops exec-env project.sops.json true")
    bench.ratio("`run`, a project of 40 variables", ours, "`sops exec-env`", theirs, 0.2)
    (bench.folder / "vault.yaml").unlink()
    variables(bench)
    growth(bench)
