"""run --mask, and scan beside grep."""

import random
import string
from pathlib import Path

from harness import Bench

MEGABYTES = 200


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


def time_mask(bench: Bench) -> None:
    vault = bench.vault_with(tokens(100), "mask")
    write_log(bench.folder / "long.log", MEGABYTES)
    write_log(bench.folder / "short.log", MEGABYTES // 10)
    mask = f"vault --vault {vault} run --mask / -- cat"
    (milliseconds,) = bench.time(f"{mask} long.log", runs=5, options="--output pipe")
    rate = MEGABYTES / milliseconds * 1000
    bench.row("`run --mask`, 100 secrets", f"{rate:.0f} MB/s", "200 MB/s", rate >= 200)
    short, long = (bench.peak_mebibytes(f"{mask} {name}.log") for name in ("short", "long"))
    figure = f"{long:.1f} MiB for {MEGABYTES} MB, {short:.1f} MiB for a tenth"
    bench.row("`run --mask`, memory", figure, "constant", long <= short + 1)


def time_scan(bench: Bench) -> None:
    secrets = tokens(1000)
    vault = bench.vault_with(secrets, "scan")
    (bench.folder / "patterns.txt").write_text("".join(f"{value}\n" for value in secrets.values()))
    (bench.folder / "tree").mkdir()
    for index in range(MEGABYTES // 10):
        write_log(bench.folder / f"tree/{index}.log", 10)
    scan = f"vault --vault {vault} scan tree"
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
    time_mask(bench)
    time_scan(bench)
