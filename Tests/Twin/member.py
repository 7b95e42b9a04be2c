"""What a member does with git, and what the vault must show afterwards."""

import json
import re
import shutil
import subprocess

from clone import Broken, Entries, entry_of, name_of, require_same
from edits import Editor

VAULT = "secrets.vault"


class Member(Editor):
    has_driver = True

    def branch(self) -> str:
        return self.git("branch", "--show-current")

    def has(self, ref: str) -> bool:
        return self.try_git("rev-parse", "-q", "--verify", ref).returncode == 0

    def other_branches(self, *places: str) -> list[str]:
        names = self.git("for-each-ref", "--format=%(if)%(HEAD)%(then)%(else)%(refname:short)%(end)", *places).split()
        return [name for name in names if name not in ("origin", "origin/HEAD")]

    def commits(self, *revisions: str) -> dict[str, str]:
        """The plain commit that holds each step."""
        lines = self.git("log", "--topo-order", "--no-merges", "--min-parents=1", "--format=%H %s", *revisions)
        return {label: line.split()[0] for line in reversed(lines.splitlines()) for label in re.findall(r"w\d+", line)}

    # Without a merge

    def do_commit(self, step: int = 0) -> None:
        if self.pending:
            label, self.pending = " ".join(self.pending), []
            self.git("add", "-A")
            self.git("commit", "-q", "--allow-empty", "-m", label, show=True)

    def do_discard(self, step: int = 0) -> None:
        if self.pending:
            self.pending = []
            self.git("reset", "-q", "--hard", show=True)
            self.git("clean", "-qfd")
            self.expect_twin("reads as committed")

    def do_branch(self, step: int) -> None:
        self.git("switch", "-c", f"b{step}", show=True)

    def do_switch(self, step: int, branch: str) -> None:
        if branch in self.other_branches("refs/heads"):
            self.do_commit()
            self.git("switch", branch, show=True)
            self.expect_twin("reads as committed")

    def do_abandon(self, step: int) -> None:
        if (branch := self.branch()) != "main":
            self.do_switch(step, "main")
            self.git("branch", "-D", branch, show=True)

    def do_stash(self, step: int) -> None:
        if self.pending and self.git("status", "--porcelain"):
            self.pending = []
            self.git("add", "-A")
            self.git("stash", show=True)
            self.expect_twin("reads as committed")

    def do_visit(self, step: int, label: str) -> None:
        if commit := self.commits("--branches", "--remotes").get(label):
            self.do_commit()
            branch = self.branch()
            self.git("switch", "--detach", commit, show=True)
            self.expect_twin("reads as committed")
            self.do_set(step, "dev/probe")
            self.do_discard()
            self.git("switch", branch, show=True)

    def do_push(self, step: int) -> bool:
        self.do_commit()
        return self.try_git("push", "origin", "HEAD", show=True).returncode == 0

    # With a merge

    def settled(self, side: str) -> Entries:
        """What the vault would hold if every conflict went to `side`."""
        copy = str(shutil.copy(self.path / VAULT, self.home / "copy.vault"))
        self.vault("--vault", copy, "resolve", "--all", side, as_owner=True)
        return self.entries("--vault", copy)

    def twin_settled(self, side: str, clashes: dict[str, dict[str, str]]) -> Entries:
        """The same for the twin. `clashes` has the blobs of each file in conflict, by stage."""
        files = {name_of(file.name): file.read_text() for file in (self.path / "t").glob("*")}
        for name, blobs in clashes.items():
            blob = blobs.get("2" if side == "--ours" else "3")
            files[name] = blob and self.git("cat-file", "blob", blob)
        return {name: entry_of(text) for name, text in files.items() if text}

    def kept_versions(self, name: str) -> set[int]:
        return {item["version"] for item in json.loads(self.vault("history", name, "--json", as_owner=True))}

    def judge(self, done: subprocess.CompletedProcess[str], side: str, was_owner: bool = False) -> None:
        """After one three-way merge: the vault is in conflict just where the twin is, and holds the same either way."""
        stages: dict[str, dict[str, str]] = {}
        for line in self.git("ls-files", "--unmerged").splitlines() if done.returncode else []:
            _, blob, stage, file = line.split()
            stages.setdefault(name_of(file), {})[stage] = blob
        is_stopped = stages.pop(VAULT, None) is not None
        is_handed_over = bool(self.folder) and "needs someone who writes" in done.stderr
        if is_stopped and (is_handed_over or not self.has_driver):
            self.try_vault("merge", show=True, as_owner=True)
        elif is_stopped and not stages:
            raise Broken("merges as text", f"git stopped at the vault alone: {done.stderr}")
        elif stages and not is_stopped:
            raise Broken("merges as text", f"git did not stop at the vault, though {sorted(stages)} are in conflict")
        if not stages:
            self.expect_twin("merges as text")
            self.ever.update(self.twin().values())
            return
        conflicts = {item["name"] for item in json.loads(self.vault("resolve", "--json", as_owner=True))}
        if conflicts != set(stages):
            raise Broken("merges as text", f"the vault's conflicts are {sorted(conflicts)}, not {sorted(stages)}")
        other = "--ours" if side == "--theirs" else "--theirs"
        require_same("merges as text", self.settled(other), self.twin_settled(other, stages))
        wanted, kept = self.twin_settled(side, stages), {name: self.kept_versions(name) for name in conflicts}
        self.vault("resolve", "--all", side, show=True, as_owner=is_handed_over or was_owner)
        require_same("merges as text", self.entries(), wanted)
        if erased := [name for name in conflicts if not kept[name] <= self.kept_versions(name)]:
            raise Broken("only what it names", f"resolve erased history of {erased}")
        self.ever.update(wanted.values())
        self.write_twin(wanted)
        self.git("add", "-A")

    def apply(self, args: list[str], side: str) -> None:
        self.do_commit()
        done = self.try_git(*args, show=True)
        was_owner = args[0] == "merge" and bool(self.folder) and "needs someone who writes" in done.stderr
        if was_owner:
            # As the message says: abort, and leave it to a writer of those folders.
            self.git("reset", "-q", "--hard", show=True)
            done = self.try_git(*args, show=True, as_owner=True)
        self.judge(done, side, was_owner)
        if done.returncode or "--squash" in args:
            self.git("commit", "--no-edit", "--allow-empty", "--allow-empty-message", show=True)

    def do_merge(self, step: int, ref: str, side: str) -> None:
        if self.has(ref):
            self.apply(["merge", "--no-edit", ref], side)

    def do_squash(self, step: int, ref: str, side: str) -> None:
        if self.has(ref):
            self.apply(["merge", "--squash", ref], side)

    def do_pull(self, step: int, rebases: bool, side: str) -> None:
        self.git("fetch", show=True)
        (self.do_rebase if rebases else self.do_merge)(step, "origin/main", side)

    def do_pick(self, step: int, label: str, side: str) -> None:
        if commit := self.commits("--branches", "--remotes", "^HEAD").get(label):
            self.apply(["cherry-pick", commit], side)

    def do_revert(self, step: int, label: str, side: str) -> None:
        if commit := self.commits("HEAD").get(label):
            self.apply(["revert", "--no-edit", commit], side)

    def do_pop(self, step: int, side: str) -> None:
        if self.has("refs/stash"):
            self.do_commit()
            done = self.try_git("stash", "pop", show=True)
            self.judge(done, side)
            if done.returncode:
                self.git("stash", "drop")
            self.pending.append(f"w{step}")

    def do_rebase(self, step: int, ref: str, side: str) -> None:
        """Stops after each commit, so that each is judged."""
        self.do_commit()
        if not self.has(ref):
            return
        if self.try_git("merge-base", "--is-ancestor", ref, "HEAD").returncode == 0:
            return
        done = self.try_git("rebase", "-i", "--empty=keep", ref, show=True)
        while (self.path / ".git/rebase-merge").exists():
            self.judge(done, side)
            if done.returncode:
                self.git("commit", "--allow-empty", "--allow-empty-message", "-C", "REBASE_HEAD")
            done = self.try_git("rebase", "--continue", show=True)
        self.expect_twin("reads as committed")

    def do_finish(self, step: int) -> None:
        self.do_switch(step, "main")
        self.do_pull(step, False, "--ours")
        self.do_set(step, "dev/last")
        if not self.do_push(step):
            raise Broken("goes on", "the last push was refused")
        if (done := self.try_vault("git", "check", as_owner=True)).returncode:
            raise Broken("no false finding", done.stdout + done.stderr)
