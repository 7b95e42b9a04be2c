"""Commands of vault's own. Each changes the entries that it names, as it says, and no other."""

from pathlib import Path

from clone import Broken, Clone, Entries, Entry, require_same

NAMES = ["a", "b", "c", "dev/d", "dev/e", "dev/f"]


class Editor(Clone):
    def __init__(self, root: Path, name: str, binary: str, trace: list[str]) -> None:
        super().__init__(root, name, binary, trace)
        # The steps that are not committed yet, and every entry that any member has had.
        self.pending: list[str] = []
        self.ever: set[Entry] = set()

    def write(self, step: int, args: list[str], allowed: tuple[int, ...] = ()) -> tuple[Entries, Entries] | None:
        """The entries before and after, or None if the command ended with an allowed status and changed nothing."""
        before, done = self.twin(), self.try_vault(*args, show=True)
        if done.returncode and done.returncode not in allowed:
            raise Broken("goes on", done.stderr)
        after = self.entries()
        self.pending.append(f"w{step}")
        return require_same("only what it names", after, before) if done.returncode else (before, after)

    def accept(self, after: Entries, before: Entries, changes: dict[str, Entry | None]) -> None:
        require_same("only what it names", after, {n: e for n, e in (before | changes).items() if e})
        self.ever.update(after.values())
        self.write_twin(after)

    def opened(self, name: str, entry: Entry, field: str) -> str:
        return self.vault("get", f"{name}:{field}") if entry.salt else getattr(entry, field)

    def do_set(self, step: int, name: str, field: str = "value") -> None:
        parts = {field: f"{field[0]}{step}"}
        if name not in self.twin():
            parts = {"value": f"v{step}", "user": f"u{step}"} | parts
        options = [f"--note={text}" if part == "note" else f"--field={part}={text}" for part, text in parts.items()]
        before, after = self.write(step, ["set", name, *options])
        old = before.get(name, Entry("", "", "", ""))
        if old.salt and field != "note" and name in after and self.opened(name, after[name], field) == parts[field]:
            parts[field] = getattr(after[name], field)
        self.accept(after, before, {name: old._replace(**parts)})

    def do_protect(self, step: int, name: str) -> None:
        """Protects the entry or, if it is protected, takes that off."""
        if not (old := self.twin().get(name)):
            return
        value = self.opened(name, old, "value")
        before, after = self.write(
            step, ["set", name, *(["--unprotect"] if old.salt else ["--protect", "--kdf=interactive"])]
        )
        new = after.get(name, old)
        if bool(new.salt) == bool(old.salt) or self.opened(name, new, "value") != value:
            raise Broken("only what it names", f"{name} went from {old} to {new}")
        self.accept(after, before, {name: new._replace(note=old.note)})

    def do_rm(self, step: int, name: str) -> None:
        if name in self.twin():
            before, after = self.write(step, ["rm", name])
            self.accept(after, before, {name: None})

    def do_purge(self, step: int, name: str) -> None:
        if result := self.write(step, ["rm", name, "--purge"], allowed=() if name in self.twin() else (3,)):
            self.accept(result[1], result[0], {name: None})

    def do_forget(self, step: int, name: str) -> None:
        if result := self.write(step, ["forget", name, "--yes"], allowed=() if name in self.twin() else (3,)):
            self.accept(result[1], result[0], {})

    def do_restore(self, step: int, name: str) -> None:
        if result := self.write(step, ["restore", name, "--yes"], allowed=(3,)):
            before, after = result
            if after.get(name) not in self.ever:
                raise Broken("only what it names", f"{name} was restored to {after.get(name)}, which nobody had")
            self.accept(after, before, {name: after[name]})

    def do_cp(self, step: int, old: str, new: str) -> None:
        if old in self.twin() and new not in self.twin():
            before, after = self.write(step, ["cp", old, new])
            self.accept(after, before, {new: before[old]})

    def do_mv(self, step: int, old: str, new: str) -> None:
        if old in self.twin() and new not in self.twin():
            before, after = self.write(step, ["mv", old, new, "--yes"])
            self.accept(after, before, {old: None, new: before[old]})
