"""The breaks that breaks.txt allows, each of which the changelog must list."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Break:
    words: str
    fault: str
    upgraded: str | None = None


@dataclass
class Allowed:
    breaks: list[Break]
    met: set[str] = field(default_factory=set)

    @classmethod
    def read(cls) -> "Allowed":
        breaks = []
        for paragraph in (HERE / "breaks.txt").read_text().strip().split("\n\n")[1:]:
            words, *lines = paragraph.splitlines()
            for line in lines:
                if line.startswith("+ "):
                    breaks[-1].upgraded = line[2:]
                else:
                    breaks.append(Break(words, line.removeprefix("- ")))
        return cls(breaks)

    def upgrades(self) -> dict[str, str]:
        return {each.fault: each.upgraded for each in self.breaks if each.upgraded}

    def others(self, faults: list[str]) -> list[str]:
        """The faults that are not allowed. An upgraded step has no excuse."""
        excused = {each.fault for each in self.breaks if not each.upgraded}
        self.met |= {fault.splitlines()[0] for fault in faults}
        return [fault for fault in faults if fault.splitlines()[0] not in excused]

    def unfounded(self, changelog: str, steps: set[str]) -> Iterator[str]:
        rows = [line for line in changelog.splitlines() if line.startswith("|")]
        for each in self.breaks:
            if not any(each.words in row for row in rows):
                yield f"the changelog does not list: {each.words}"
            if each.fault not in (steps if each.upgraded else self.met):
                yield f"breaks.txt allows what does not happen: {each.fault}"
