"""run, run --mask and scan, beside sops and grep."""

import json
import random
import string
from pathlib import Path

from harness import Bench, hex_digits

MEGABYTES = 200


def make_vault(bench: Bench, name: str, secrets: dict[str, str]) -> None:
    (bench.folder / f"{name}.json").write_text(json.dumps(secrets))
    bench.shell(f"vault init {name}.vault; vault --vault {name}.vault import {name}.json")


def write_log(path: Path, megabytes: int) -> None:
    """Lines of words and hex ids, so that the text shares its alphabet with the secrets."""
    source = random.Random(path.name)
    words = ["".join(source.choices(string.ascii_lowercase, k=source.randint(2, 10))) for _ in range(2000)]
    lines = (f"{' '.join(source.choices(words, k=8))} id={source.randbytes(8).hex()}\n" for _ in range(15_000))
    path.write_text("".join(lines)[:1_000_000] * megabytes)


def tokens(count: int) -> dict[str, str]:
    source = random.Random(count)
    alphabet = string.ascii_letters + string.digits
    return {f"TOKEN_{index}": "".join(source.choices(alphabet, k=source.randint(16, 64))) for index in range(count)}


def time_run(bench: Bench) -> None:
    secrets = {f"KEY_{index:05}": hex_digits(f"run {index}", 40) for index in range(10_000)}
    # Spread over the whole vault, so that hardly any two share a page.
    chosen = list(secrets)[::500]
    make_vault(bench, "run", secrets)
    make_vault(bench, "folder", {f"prod/{name}" if name in chosen else name: value for name, value in secrets.items()})
    (bench.folder / "twenty.json").write_text(json.dumps({name: secrets[name] for name in chosen}))
    bench.env |= {"SOPS_AGE_KEY_FILE": "age.key", "SOPS_DISABLE_VERSION_CHECK": "1"}
    bench.shell(f"sops encrypt --age {bench.age_recipient} twenty.json > twenty.sops.json")
    folder, spread, theirs = bench.time(
        "vault --vault folder.vault run prod/ -- true",
        f"vault --vault run.vault run {' '.join(chosen)} -- true",
        "sops exec-env twenty.sops.json true",
    )
    bench.ratio("`run`, 20 of 10,000 secrets, in one folder", folder, "`sops exec-env`", theirs, 0.15)
    bench.ratio("`run`, 20 of 10,000 secrets, on 20 pages", spread, "`sops exec-env`", theirs, 0.15)


def time_mask(bench: Bench) -> None:
    make_vault(bench, "mask", tokens(100))
    write_log(bench.folder / "long.log", MEGABYTES)
    write_log(bench.folder / "short.log", MEGABYTES // 10)
    mask = "vault --vault mask.vault run --mask / -- cat"
    (milliseconds,) = bench.time(f"{mask} long.log", runs=5, options="--output pipe")
    rate = MEGABYTES / milliseconds * 1000
    bench.row("`run --mask`, 100 secrets", f"{rate:.0f} MB/s", "200 MB/s", rate >= 200)
    short, long = (bench.peak_mebibytes(f"{mask} {name}.log") for name in ("short", "long"))
    figure = f"{long:.1f} MiB for {MEGABYTES} MB, {short:.1f} MiB for a tenth"
    bench.row("`run --mask`, memory", figure, "constant", long <= short + 1)


def time_scan(bench: Bench) -> None:
    secrets = tokens(1000)
    make_vault(bench, "scan", secrets)
    (bench.folder / "patterns.txt").write_text("".join(f"{value}\n" for value in secrets.values()))
    (bench.folder / "tree").mkdir()
    for index in range(MEGABYTES // 10):
        write_log(bench.folder / f"tree/{index}.log", 10)
    scan = "vault --vault scan.vault scan tree"
    peak = bench.peak_mebibytes(scan)
    with (bench.folder / "tree/0.log").open("a") as log:
        log.write(f"\n{secrets['TOKEN_7']}\n")
    if "TOKEN_7" not in bench.shell(f"{scan} || test $? = 10"):
        raise RuntimeError("scan missed the planted secret")
    # grep is at its fastest in the C locale, and stops early if its output is /dev/null.
    grep = "env LC_ALL=C grep -rFf patterns.txt tree"
    ours, theirs = bench.time(scan, grep, runs=5, options="--ignore-failure --output pipe")
    bench.ratio(f"`scan`, {MEGABYTES} MB for 1,000 secrets", ours, "`grep -rFf`", theirs, 1)
    bench.row("`scan`, memory", f"{peak:.1f} MiB", "32 MiB", peak <= 32)


def run(bench: Bench) -> None:
    time_run(bench)
    time_mask(bench)
    time_scan(bench)
