"""A seeded differential test: a vault in git, beside a plain-text twin in the same commits.

Two or three members edit, commit, merge, squash, rebase, pick, revert and stash at random. The twin is one file for
each entry, which git merges as text. In every fifth seed one member has no driver, and runs `vault merge`.
These must hold after every step, with no exception:

only what it names   a command of vault's changes the entries that it names, as it says, and no other
merges as text       the vault is in conflict just where the twin is, and holds the same whichever side wins
reads as committed   a checkout reads as it did when it was committed, before and after an unrelated write
goes on              no command is refused, but for a merge that a member with one folder must leave to another
no false finding     `vault git check` finds nothing at the end

A seed fixes the steps, but not the vault's random ids or its clock.
"""

import argparse
import functools
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from clone import Broken
from edits import NAMES
from member import Member

WEIGHTS = dict(set=22, rm=4, mv=5, cp=2, restore=4, purge=2, forget=2, protect=1)
WEIGHTS |= dict(commit=12, discard=3, branch=5, switch=6, abandon=1, stash=2, visit=2, push=7)
WEIGHTS |= dict(merge=7, squash=3, rebase=3, pick=4, revert=4, pop=3, pull=8)
Step = tuple[int, str, str, list]


class Team:
    def __init__(self, seed: int, options: argparse.Namespace) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="twin", dir="/dev/shm" if os.path.isdir("/dev/shm") else None))
        self.trace: list[str] = []
        names = ["ana", "ben", "cy"][: 2 + seed % 2]
        self.members = {name: Member(self.root, name, options.binary, self.trace) for name in names}
        ana, *others = self.members.values()
        origin = str(self.root / "origin.git")
        ana.env["VAULT_KEY"] = ana.owner_key = ana.vault("keygen")
        ana.git("init", "-q")
        ana.git("init", "-q", "--bare", origin)
        ana.git("remote", "add", "origin", origin)
        ana.vault("init", "secrets.vault", "--name", "ana")
        if options.format == 2:
            others[-1].folder = "dev/"
        for other in others:
            access = ["--only", f"{other.folder}=writer"] if other.folder else ["--role", "writer"]
            other.env["VAULT_KEY"] = ana.vault("member", "add", other.name, "--new-key", *access)
            other.owner_key, other.ever = ana.owner_key, ana.ever
        for number, name in enumerate(["a", "b", "dev/d"], start=1000):
            ana.do_set(number, name)
        ana.do_push(0)
        for other in others:
            other.git("clone", "-q", origin, ".")
        for member in self.members.values():
            member.vault("git", "setup")
            if options.broken:
                member.git("config", "merge.vault.driver", f"VAULT_GIT=off '{options.binary}' --vault %A merge %B")
        if seed % 5 == 0:
            ana.has_driver = False
            ana.git("config", "vault.setup", "false")
            (ana.path / ".git/info/attributes").unlink()
        self.trace.clear()

    def play(self, steps: Iterable[Step]) -> tuple[list[Step], Broken | None]:
        """Returns the steps that were taken, and what broke."""
        taken = []
        try:
            for step in steps:
                taken.append(step)
                number, who, kind, args = step
                getattr(self.members[who], "do_" + kind)(number, *args)
        except Broken as broken:
            return taken, broken
        finally:
            shutil.rmtree(self.root, ignore_errors=True)
        return taken, None

    def random_steps(self, rng: random.Random, count: int) -> Iterator[Step]:
        who, number = "ana", 0
        while number < count:
            if rng.random() < 0.25:
                who = rng.choice(list(self.members))
            (kind,) = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
            if (args := arguments(self.members[who], kind, rng)) is not None:
                number += 1
                yield number, who, kind, args
        for number, who in enumerate(self.members, count + 1):
            yield number, who, "finish", []


def arguments(member: Member, kind: str, rng: random.Random) -> list | None:
    """Those of a step of this kind, or None if none fits."""
    side = rng.choice(["--ours", "--theirs"])
    names = [name for name in NAMES if name.startswith(member.folder)]
    if kind == "set":
        return [rng.choice(names), rng.choice(["value", "value", "user", "note"])]
    if kind in ("restore", "purge", "forget"):
        return [rng.choice(names)]
    if kind in ("rm", "protect", "mv", "cp"):
        live = [name for name in names if name in member.twin()]
        places = [live, [name for name in names if name not in live]][: 2 if kind in ("mv", "cp") else 1]
        return [rng.choice(place) for place in places] if all(places) else None
    if kind == "switch":
        refs = member.other_branches("refs/heads")
        return [rng.choice(refs + ["main"] * len(refs) * ("main" in refs))] if refs else None
    if kind in ("merge", "squash", "rebase"):
        refs = member.other_branches("refs/heads", "refs/remotes")
        return [rng.choice(refs), side] if refs else None
    if kind in ("pick", "revert", "visit"):
        among = ["HEAD"] if kind == "revert" else ["--branches", "--remotes"] + ["^HEAD"] * (kind == "pick")
        labels = sorted(member.commits(*among), key=lambda label: int(label[1:]))[-12:]
        return [rng.choice(labels)] + [side] * (kind != "visit") if labels else None
    return {"pull": [rng.random() < 0.3, side], "pop": [side]}.get(kind, [])


def shortened(seed: int, steps: list[Step], promise: str, options: argparse.Namespace) -> list[str]:
    """The transcript of as few of the steps as still break the promise."""
    trace: list[str] = []
    width = len(steps) // 4
    while width:
        for end in range(len(steps) - 1, 0, -width):
            team = Team(seed, options)
            taken, broken = team.play(steps[: max(0, end - width)] + steps[end:])
            if broken and broken.args[0] == promise:
                steps, trace = taken, [*team.trace, str(broken)]
        width //= 2
    return trace


def run(options: argparse.Namespace, seed: int) -> bool:
    team = Team(seed, options)
    steps, broken = team.play(team.random_steps(random.Random(seed), options.steps))
    if broken:
        trace = options.shorten and shortened(seed, steps, broken.args[0], options) or team.trace
        print(*trace, f"seed {seed}, step {len(steps)}: {': '.join(broken.args)}", sep="\n", flush=True)
    return not broken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--seeds", default="1-20", help="A-B, or a list such as 3,7-9")
    parser.add_argument("--steps", type=int, default=80)
    parser.add_argument("--format", type=int, choices=[1, 2], default=1, help="in format 2, one member has only dev/")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--shorten", action="store_true", help="drop steps from a failing seed while it still fails")
    parser.add_argument("--broken", action="store_true", help="use a driver that ignores git's base, which must fail")
    options = parser.parse_args()
    ranges = [part.split("-") for part in options.seeds.split(",")]
    seeds = [seed for ends in ranges for seed in range(int(ends[0]), int(ends[-1]) + 1)]
    with multiprocessing.Pool(options.jobs) as pool:
        passed = sum(pool.imap_unordered(functools.partial(run, options), seeds))
    print(f"format {options.format}: {passed} of {len(seeds)} seeds hold")
    sys.exit(passed < len(seeds))


if __name__ == "__main__":
    main()
