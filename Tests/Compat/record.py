"""record.py BINARY [SYMBOLS]: records a release's side in `release/`. Give it only a released binary.

The frozen machine is made once and never again. To cover more, add to steps.txt and record again.
"""

import json
import sys
from pathlib import Path

import api
import commands
import machine
import steps


def save(name: str, content: dict) -> None:
    (machine.RELEASE / name).write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    binary = Path(sys.argv[1]).resolve()
    if not machine.FROZEN.exists():
        machine.freeze(binary)
    save("commands.json", commands.describe(binary))
    save("answers.json", steps.record(binary))
    if len(sys.argv) > 2:
        save("api.json", api.describe(Path(sys.argv[2])))
