"""Runs benchmarks, and prints each figure with its target and verdict. Each other file here has a `run(bench)`."""

import argparse
import importlib
import tempfile
from pathlib import Path

from harness import Bench

HEADLINES = ["store", "agent", "teams", "environment", "git", "git_history", "library"]
GROWTH = ["scaling", "imports"]


def main() -> None:
    found = {path.stem for path in Path(__file__).parent.glob("*.py")} - {"run", "harness"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("names", nargs="*", help="files to run, parted by spaces or commas; `headlines` is several")
    parser.add_argument("--baseline", type=Path, help="another build of vault, for baseline.py")
    arguments = parser.parse_intermixed_args()

    asked = " ".join(arguments.names).replace(",", " ").replace("headlines", " ".join(HEADLINES)).split()
    names = asked or HEADLINES + sorted(found - {*HEADLINES, *GROWTH, "baseline"}) + GROWTH
    if arguments.baseline:
        names.append("baseline")
    elif "baseline" in names:
        parser.error("baseline needs BASELINE=PATH")
    if unknown := set(names) - found:
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; there are headlines, {', '.join(sorted(found))}")

    with tempfile.TemporaryDirectory(prefix="vault-bench-") as folder:
        bench = Bench(Path(folder), arguments.binary, arguments.baseline)
        print("| Work | Measured | Target | Verdict |\n|---|---|---|---|")
        for name in dict.fromkeys(names):
            importlib.import_module(name).run(bench)
        print(f"\n{bench.met} met, {len(bench.missed)} missed.", *(f"- {work}" for work in bench.missed), sep="\n")


if __name__ == "__main__":
    main()
