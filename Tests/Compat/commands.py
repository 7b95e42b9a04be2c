"""Commands, options and variables. A release's are read from its help; a build's are tried on its parser."""

import math
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

HIDDEN = ["agent", "clear-clipboard", "complete", "git merge-driver", "git textconv", "keep-file", "manual"]
OPTION = re.compile(r"^  (?:(-\w), )?(--[\w-]+)(?: (\S+))?(?:  |$)", re.MULTILINE)


def help_page(binary: Path, words: list[str]) -> str | None:
    """With --help at the end, a command line is parsed and not run. None where it is refused."""
    result = subprocess.run([binary, *words, "--help"], capture_output=True, text=True, env={}, timeout=60)
    return result.stdout if result.returncode == 0 else None


def operands(command: str, page: str) -> str:
    usage = page.split("Usage:\n")[1].splitlines()[0]
    return usage.replace("[OPTIONS]", "").split(f"vault {command}", 1)[1].strip()


def operand_counts(synopsis: str) -> tuple[int, float]:
    words = [word for word in synopsis.split() if word.strip("[]") != "--"]
    return sum(not word.startswith("[") for word in words), math.inf if "…" in synopsis else len(words)


def choices(text: str) -> set[str]:
    return {choice for group in re.findall(r"[\w-]+(?:\|[\w-]+)+", text) for choice in group.split("|")}


def describe_command(binary: Path, command: str) -> dict:
    page = help_page(binary, command.split())
    uses = []
    for short, long, value in OPTION.findall(page.split("Options:\n")[1]):
        if long == "--help":
            continue
        use = f"{long} {value}".strip()
        repeats = value and help_page(binary, f"{command} {use} {use}".split())
        uses.append(f"{use} {use}" if repeats else use)
        if short:
            uses.append(f"{short} {value}".strip())
    return {"operands": operands(command, page), "options": uses}


def describe(binary: Path) -> dict:
    manual = subprocess.run([binary, "manual", "markdown"], capture_output=True, text=True, check=True).stdout
    names = re.findall(r"^### (.+)$", manual, re.MULTILINE) + HIDDEN
    return {
        "variables": re.findall(r"^\| `([A-Z_]+)` \|", manual, re.MULTILINE),
        "commands": {name: describe_command(binary, name) for name in names},
    }


def command_breaks(binary: Path, command: str, release: dict) -> Iterator[str]:
    page = help_page(binary, command.split())
    if page is None or "Usage:\n" not in page:
        yield f"the command `{command}` is gone"
        return
    least, most = operand_counts(operands(command, page))
    released_least, released_most = operand_counts(release["operands"])
    if least > released_least or most < released_most:
        yield f"`{command}` no longer takes {release['operands'] or 'no arguments'}"
    for choice in sorted(choices(" ".join([release["operands"], *release["options"]])) - choices(page)):
        yield f"`{command}` no longer offers the choice {choice}"
    for use in release["options"]:
        words = use.split()
        # An option that had become a flag would leave its value as an operand, which --help does not count.
        attached = [f"{words[0]}={words[1]}"] if len(words) > 1 else words
        if any(help_page(binary, command.split() + form) != page for form in (words, attached)):
            yield f"`{command}` no longer takes {use}"


def breaks(binary: Path, release: dict) -> Iterator[str]:
    listed = subprocess.run([binary, "help", "variables"], capture_output=True, text=True, check=True).stdout
    for variable in release["variables"]:
        if not re.search(rf"\b{variable}\b", listed):
            yield f"the variable {variable} is gone from the help"
    for command, description in release["commands"].items():
        yield from command_breaks(binary, command, description)
