"""VaultKit's public declarations, from the compiler's symbol graph."""

import json
import re
from collections.abc import Iterator
from pathlib import Path


def spelling(symbol: dict) -> str:
    """The declaration, without the names that parameters have only inside the function."""
    fragments = symbol["declarationFragments"]
    text = "".join("\0" if part["kind"] == "internalParam" else part["spelling"] for part in fragments)
    return ".".join(symbol["pathComponents"]) + ": " + re.sub(" ?\0", "", text)


def describe(folder: Path) -> dict[str, list[str]]:
    graphs = [json.loads(path.read_text()) for path in folder.glob("VaultKit*.symbols.json")]
    symbols = {symbol["identifier"]["precise"]: symbol for graph in graphs for symbol in graph["symbols"]}
    links = [link for graph in graphs for link in graph["relationships"] if link["source"] in symbols]
    defaulted = {link["target"] for link in links if link["kind"] == "defaultImplementationOf"}
    offered = {spelling(symbol) for symbol in symbols.values()}
    demanded = {spelling(symbol) for symbol in symbols.values() if symbol["kind"]["identifier"] == "swift.enum.case"}
    for link in links:
        source = symbols[link["source"]]
        if link["kind"] == "conformsTo":
            target = link.get("targetFallback") or ".".join(symbols[link["target"]]["pathComponents"])
            offered.add(f"{'.'.join(source['pathComponents'])}: conforms to {target.split('.')[-1]}")
        elif link["kind"] == "requirementOf" and link["source"] not in defaulted:
            demanded.add(spelling(source))
    return {"offered": sorted(offered), "demanded": sorted(demanded)}


def owner(line: str) -> str:
    return line.split(": ")[0].rpartition(".")[0]


def breaks(now: dict[str, list[str]], release: dict[str, list[str]]) -> Iterator[str]:
    for line in sorted(set(release["offered"]) - set(now["offered"])):
        yield f"gone from VaultKit: {line}"
    # A program's switch must name every case, and its conformance must meet every requirement.
    released_types = {line.split(": ")[0] for line in release["offered"]}
    for line in sorted(set(now["demanded"]) - set(release["demanded"])):
        if owner(line) in released_types:
            yield f"a new case or requirement that programs would have to handle: {line}"
