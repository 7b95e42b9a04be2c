"""Runs benchmarks: run.py BINARY [NAME...]. Each other file here has a `run(bench)`."""

import importlib
import sys
import tempfile
from pathlib import Path

from harness import Bench


def main() -> None:
    found = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in ("run", "harness"))
    with tempfile.TemporaryDirectory(prefix="vault-bench-") as folder:
        bench = Bench(Path(folder), Path(sys.argv[1]).resolve())
        print("| Work | Measured | Target | |\n|---|---|---|---|")
        for name in sys.argv[2:] or found:
            importlib.import_module(name).run(bench)


if __name__ == "__main__":
    main()
