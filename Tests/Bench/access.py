"""Access by folder: beside the same vault without grants, and with ten times the sections."""

import json

from harness import Bench, legacy_sets

NAME = "f000/set-0000"
GET = f"get {NAME} secretAccessKey"
CHANGE = f"set {NAME} --generate --hex --length 64"


def make(bench: Bench, name: str, sets: int, folders: int, members: int, has_grants: bool = True) -> str:
    """Spreads sets and members evenly over the folders. NAME.key is the last member's, who writes the first folder."""
    entries = [
        {"name": f"f{index % folders:03}/set-{index:04}", "kind": "r2", "fields": fields}
        for index, fields in enumerate(legacy_sets(sets))
    ]
    export = {"format": "vault-export", "version": 1, "entries": entries}
    (bench.folder / f"{name}.json").write_text(json.dumps(export))
    vault = f"vault --vault {name}.vault"
    bench.shell(f"vault init {name}.vault; {vault} import {name}.json")
    for index in reversed(range(members - 1)):
        only = f"--only f{index % folders:03}/" if has_grants else ""
        bench.shell(f"{vault} member add member-{index} --new-key --role writer {only} > {name}.key")
    return vault


def beside_no_grants(bench: Bench) -> None:
    granted = make(bench, "granted", 1_000, 20, 50)
    whole = make(bench, "whole", 1_000, 20, 50, has_grants=False)
    for verb, words, runs in (("get", GET, 600), ("set", CHANGE, 200)):
        by_owner = (f"{granted} {words}", f"{whole} {words}")
        by_member = (f"{granted} --key-file granted.key {words}", f"{whole} --key-file whole.key {words}")
        for who, commands in (("an owner", by_owner), ("a member with one folder", by_member)):
            ours, theirs = bench.time(*commands, runs=runs)
            bench.ratio(f"`{verb}` by {who}, 20 folders and 50 members", ours, "without grants", theirs, 1.25)


def ten_times(bench: Bench) -> None:
    counts = (250, 25)
    for count in counts:
        vault = make(bench, f"sections-{count}", count * 10, count, count + 1)
        bench.shell(f"cp sections-{count}.vault other-{count}.vault; {vault} {CHANGE}")
        bench.shell(f"vault --vault other-{count}.vault set f001/other --generate")
    bench.shell("echo nothing > clean.txt")
    commands = {
        "get": GET,
        "set": CHANGE,
        "run": f"run {NAME} -- true",
        "ls": "ls",
        "export": "export",
        "audit": "audit --only exposed",
        "scan": "scan clean.txt",
        "verify": "verify",
        "who": f"who {NAME}",
        "merge": "merge other-{}.vault",
        "rekey": "rekey",
        "member add": "member add newcomer --new-key --yes",
        "member access": "member access member-0 --only f001/ --yes",
        "member rm": "member rm member-0",
    }
    # Local state would remember each change of members, and warn of each older copy.
    bench.env["XDG_STATE_HOME"] = f"{bench.folder}/sections-state"
    fresh = "".join(f"cp sections-{count}.vault work-{count}.vault; " for count in counts) + "rm -rf sections-state"
    fresh += "".join(f"; vault --vault work-{count}.vault info" for count in counts)
    for title, words in commands.items():
        lines = (f"vault --vault work-{count}.vault {words.format(count)}" for count in counts)
        many, few = bench.time(*lines, runs=20, prepare=fresh)
        bench.ratio(f"`{title}`, 250 folders with 10 sets and a member each", many, "a tenth", few, 12)
    del bench.env["XDG_STATE_HOME"]


def run(bench: Bench) -> None:
    beside_no_grants(bench)
    ten_times(bench)
