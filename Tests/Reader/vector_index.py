"""Collects the vectors and the rows of their index."""

import json
from pathlib import Path

# An exit status, and words that the message of `vault verify` has.
Expected = tuple[int, str]
INTACT, SIZE, HEADER, SLOTS = (0, "intact"), (5, "cut short or added to"), (5, "header"), (5, "key slots")
MANIFEST, ROSTER, PAGE, SIGNER = (5, "manifest"), (5, "list of members"), (5, "page of entries"), (7, "may not write")

files: dict[str, bytes] = {}
rows: list[dict[str, object]] = []


def row(name: str, expected: Expected, about: str, more: dict[str, object]) -> None:
    rows.append({"file": name + ".vault", "about": about, "status": expected[0], "message": expected[1]} | more)


def save(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / f"{name}.vault").write_bytes(data)
    (folder / "index.json").write_text(json.dumps(rows, indent=1) + "\n")
