"""One person's machine and clone: running commands there, and reading the vault and its twin."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

GITCONFIG = """
[user]
name = {name}
email = {name}@example.com
[merge]
renames = false
directoryRenames = false
stat = false
[gc]
auto = 0
[maintenance]
auto = false
[init]
defaultBranch = main
templateDir =
[core]
fsync = none
looseCompression = 0
[receive]
autogc = false
"""


class Broken(Exception):
    """A promise that did not hold. Its first argument names the promise, and its second says how."""


class Entry(NamedTuple):
    """As `vault export` shows it. Under a protection, which `salt` names, the two fields are ciphertext."""

    value: str
    user: str
    note: str
    salt: str


Entries = dict[str, Entry]


def differing(left: Entries, right: Entries) -> list[str]:
    return sorted(name for name in {*left, *right} if left.get(name) != right.get(name))


def require_same(promise: str, got: Entries, want: Entries) -> None:
    if names := differing(got, want):
        raise Broken(promise, "; ".join(f"{name} is {got.get(name)}, not {want.get(name)}" for name in names))


def name_of(file: str) -> str:
    return file.rpartition("/")[2].replace("+", "/")


def text_of(name: str, entry: Entry) -> str:
    """Lines between the parts let git merge each alone, and the name in each line keeps it from seeing a rename."""
    parts = [f"{entry.value}|{entry.salt}", f"{entry.user}|{entry.salt}", f"{entry.note}|"]
    return "".join(f"{name} {n} {part}\n{name} {n} -\n{name} {n} --\n" for n, part in enumerate(parts))


def entry_of(text: str) -> Entry:
    value, user, note = (line.split(" ")[2].split("|") for line in text.splitlines()[::3])
    return Entry(value[0], user[0], note[0], value[1])


class Clone:
    def __init__(self, root: Path, name: str, binary: str, trace: list[str]) -> None:
        self.name, self.binary, self.trace = name, binary, trace
        self.home = root / name
        self.path = self.home / "repo"
        self.path.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(GITCONFIG.format(name=name))
        # The folder that this member has, where that is not the whole vault, and a key that opens everything.
        self.folder, self.owner_key = "", ""
        self.env = {
            "HOME": str(self.home),
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_EDITOR": "true",
            "GIT_SEQUENCE_EDITOR": "sed -i.bak s/^pick/edit/",
            "VAULT_PROTECT_PASSPHRASE": "made-up",
        }

    def run(self, argv: list[str], show: bool, as_owner: bool = False) -> subprocess.CompletedProcess[str]:
        env = self.env | {"VAULT_KEY": self.owner_key} if as_owner else self.env
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, env=env, cwd=self.path, capture_output=True, text=True)
        if show:
            words = " ".join([os.path.basename(argv[0]), *argv[1:]])
            self.trace.append(f"{self.name}{' (as ana)' * as_owner}$ {words}  # exit {done.returncode}")
            self.trace += [f"    # {line}" for line in done.stderr.splitlines() if line.startswith("vault:")]
        return done

    def try_git(self, *args: str, show: bool = False, as_owner: bool = False) -> subprocess.CompletedProcess[str]:
        return self.run(["git", *args], show, as_owner)

    def git(self, *args: str, show: bool = False) -> str:
        done = self.try_git(*args, show=show)
        if done.returncode:
            raise Broken("harness", f"git {' '.join(args)}: {done.stderr}{done.stdout}")
        return done.stdout.strip()

    def try_vault(self, *args: str, show: bool = False, as_owner: bool = False) -> subprocess.CompletedProcess[str]:
        return self.run([self.binary, "--no-input", *args], show, as_owner)

    def vault(self, *args: str, show: bool = False, as_owner: bool = False) -> str:
        done = self.try_vault(*args, show=show, as_owner=as_owner)
        if done.returncode:
            raise Broken("goes on", f"vault {' '.join(args)}: {done.stderr}{done.stdout}")
        return done.stdout.strip()

    def entries(self, *options: str, as_owner: bool = True) -> Entries:
        def plain(field: object) -> str:
            return field if isinstance(field, str) else "".join(field.values())

        return {
            item["name"]: Entry(
                plain(item["fields"]["value"]),
                plain(item["fields"]["user"]),
                item.get("note") or "",
                item.get("protection", {}).get("salt", ""),
            )
            for item in json.loads(self.vault(*options, "export", as_owner=as_owner))["entries"]
        }

    def twin(self) -> Entries:
        return {name_of(file.name): entry_of(file.read_text()) for file in (self.path / "t").glob("*")}

    def write_twin(self, entries: Entries) -> None:
        shutil.rmtree(self.path / "t", ignore_errors=True)
        (self.path / "t").mkdir()
        for name, entry in entries.items():
            (self.path / "t" / name.replace("/", "+")).write_text(text_of(name, entry))

    def expect_twin(self, promise: str) -> None:
        """As this member's own key reads it, and as an owner's does."""
        twin = self.twin()
        require_same(
            promise, self.entries(as_owner=False), {n: e for n, e in twin.items() if n.startswith(self.folder)}
        )
        if self.folder:
            require_same(promise, self.entries(), twin)
