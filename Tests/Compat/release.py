"""What is recorded of each release, in `releases/`."""

import json
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Release:
    folder: Path

    @classmethod
    def all(cls) -> list["Release"]:
        folders = (HERE / "releases").iterdir()
        return [cls(each) for each in sorted(folders, key=lambda each: [int(part) for part in each.name.split(".")])]

    @property
    def machine(self) -> Path:
        return self.folder / "machine"

    def texts(self, name: str) -> list[str]:
        """That file of each release up to this one, since each adds to those before."""
        releases = self.all()
        return [(each.folder / name).read_text() for each in releases[: releases.index(self) + 1]]

    def recorded(self, name: str) -> dict:
        return json.loads((self.folder / name).read_text())

    def save(self, name: str, content: dict) -> None:
        (self.folder / name).write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")
