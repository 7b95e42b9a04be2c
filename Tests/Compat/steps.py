"""Runs steps.txt, and compares each answer with the release's."""

import json
from collections.abc import Iterator
from pathlib import Path

import machine
import store
from release import Release

JSON = dict | list | str | int | float | bool | None


def leaves(value: JSON, path: str, with_values: bool) -> Iterator[str]:
    """A line for each scalar. A later build may add lines, and must keep these."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}", with_values)
    elif isinstance(value, list):
        yield f"{path}: list of {len(value)}" if with_values else f"{path}: list"
        for index, item in enumerate(value):
            yield from leaves(item, f"{path}[{index if with_values else ''}]", with_values)
    else:
        yield f"{path}: {json.dumps(value, ensure_ascii=False) if with_values else type(value).__name__}"


def promised(mark: str, output: str) -> list[str]:
    match mark:
        case "$":
            return []
        case "=":
            return [output]
        case "+":
            return output.splitlines()
    try:
        return list(dict.fromkeys(leaves(json.loads(output), "", with_values=mark == "<")))
    except ValueError:
        return ["not JSON"]


def answers(binary: Path, release: Release, upgrades: dict[str, str]) -> Iterator[tuple[str, dict, str]]:
    """For each step: its name, its answer, and what it wrote to standard error. `upgrades` replace steps by name."""
    sessions = [session for text in release.texts("steps.txt") for session in text.strip().split("\n\n")[1:]]
    with store.endpoint() as endpoint:
        for title, *lines in (session.splitlines() for session in sessions):
            with machine.thawed(binary, release) as scratch:
                scratch.variables["STORE"] = endpoint
                for line in lines:
                    name = f"{title[2:]}: {line}"
                    result = scratch.shell(upgrades.get(name, line[2:]))
                    output = promised(line[0], result.stdout.replace(str(scratch.root), "ROOT"))
                    yield name, {"status": result.returncode, "output": output}, result.stderr


def record(binary: Path, release: Release) -> dict[str, dict]:
    found = [(name, answer) for name, answer, _ in answers(binary, release, {})]
    if len(dict(found)) != len(found):
        raise SystemExit("steps.txt has one step twice in a session")
    return dict(found)


def breaks(found: list[tuple[str, dict, str]], release: dict[str, dict]) -> Iterator[str]:
    left = dict(release)
    for name, answer, errors in found:
        expected = left.pop(name, None)
        if expected is None:
            yield f"{name}\n  has no recorded answer"
        elif answer["status"] != expected["status"]:
            yield f"{name}\n  exits {answer['status']}, not {expected['status']}: {errors.strip()}"
        elif missing := [line for line in expected["output"] if line not in answer["output"]]:
            yield f"{name}\n  no longer gives {missing}"
    for name in left:
        yield f"{name}\n  is gone from steps.txt"
