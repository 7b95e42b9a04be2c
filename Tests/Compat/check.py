"""check.py BINARY SYMBOLS: fails where this build breaks a promise to a release, unless the changelog says so."""

import sys
from pathlib import Path

import api
import commands
import steps
from breaks import Allowed, Break
from release import HERE, Release


def blind_spots(binary: Path, declarations: dict, answers: list) -> list[str]:
    """Compares the build with a release that offered more than it does. Each check must notice."""

    def ls(operands: str = "", option: str = "--json") -> dict:
        return {"variables": [], "commands": {"ls": {"operands": operands, "options": [option]}}}

    def altered(change: dict) -> dict:
        own = {name: answer for name, answer, _ in answers}
        return own | {answers[0][0]: answers[0][1] | change}

    trials = {
        "command": commands.breaks(binary, {"variables": [], "commands": {"absent": {}}}),
        "option": commands.breaks(binary, ls(option="--absent")),
        "option's value": commands.breaks(binary, ls(option="--json TEXT")),
        "choice": commands.breaks(binary, ls(option="--tag this|that")),
        "operand": commands.breaks(binary, ls(operands="[ONE] [TWO] [THREE]")),
        "variable": commands.breaks(binary, {"variables": ["VAULT_ABSENT"], "commands": {}}),
        "declaration": api.breaks(declarations, declarations | {"offered": ["Absent: struct Absent"]}),
        "closed enum": api.breaks(declarations, declarations | {"demanded": []}),
        "exit status": steps.breaks(answers, altered({"status": 99})),
        "JSON key": steps.breaks(answers, altered({"output": [".absent: str"]})),
        "fault beside an allowed one": Allowed([Break("", "one")]).others(["one", "two"]),
        "row of the changelog": Allowed([Break("absent", "one")], met={"one"}).unfounded("| present |", set()),
    }
    return [f"the check misses a lost {loss}" for loss, found in trials.items() if not list(found)]


if __name__ == "__main__":
    binary = Path(sys.argv[1]).resolve()
    declarations = api.describe(Path(sys.argv[2]))
    allowed = Allowed.read()
    faults, answers = [], []
    for release in Release.all():
        answers = list(steps.answers(binary, release, allowed.upgrades()))
        found = [
            *commands.breaks(binary, release.recorded("commands.json")),
            *api.breaks(declarations, release.recorded("api.json")),
            *steps.breaks(answers, release.recorded("answers.json")),
        ]
        faults += [f"{release.folder.name}: {fault}" for fault in allowed.others(found)]
    faults += allowed.unfounded((HERE / "../../docs/changelog.md").read_text(), {name for name, _, _ in answers})
    faults += blind_spots(binary, declarations, answers)
    print("\n".join(faults) or "All that the releases offered and stored still works, but for the changelog's breaks.")
    sys.exit(1 if faults else 0)
