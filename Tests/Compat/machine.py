"""A scratch machine that starts with all that the release left on disk."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from release import HERE, Release

VAULTS = {
    "project": "work/secrets.vault",
    "personal": "home/.local/share/vault/default.vault",
    "team": "work/team/secrets.vault",
}
# This repository cannot hold another's .git under that name.
REPOSITORY, STORED_REPOSITORY = "work/team/.git", "work/team/dot-git"


class Machine:
    def __init__(self, root: Path, binary: Path) -> None:
        self.root = root
        for folder in ("home", "work", "bin", "run"):
            (root / folder).mkdir(mode=0o700, exist_ok=True)
        (root / "bin/vault").symlink_to(binary)
        self.variables = {
            "PATH": f"{root}/bin:{os.environ['PATH']}",
            "HOME": f"{root}/home",
            "XDG_RUNTIME_DIR": f"{root}/run",
            "USER": "tester",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            **{f"GIT_{who}_NAME": "tester" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "tester@example.com" for who in ("AUTHOR", "COMMITTER")},
            "FIXTURES": str(HERE.parent / "Fixtures"),
        }

    def shell(self, script: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["sh", "-ec", script],
            cwd=self.root / "work",
            env=self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="backslashreplace",
            start_new_session=True,
            timeout=300,
        )

    def records_by_path(self) -> Iterator[tuple[Path, Path]]:
        """A release names some records by a hash of the vault's path. Gives each name, and one that can travel."""
        state = self.root / "home/.local/state/vault"
        # Git's records have the vault's id before the path.
        prefixes = ["", *(record.name for record in (state / "vaults").iterdir())]
        for folder, prefix, (label, path) in product(list(state.iterdir()), prefixes, VAULTS.items()):
            digest = hashlib.blake2b(prefix.encode() + bytes(self.root / path), digest_size=32).hexdigest()
            yield folder / digest, folder / (prefix + label)
        yield self.root / REPOSITORY, self.root / STORED_REPOSITORY


def freeze(binary: Path, release: Release) -> None:
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(folder).resolve(), binary)
        result = machine.shell("".join(release.texts("freeze.sh")))
        if result.returncode != 0:
            raise SystemExit(result.stderr)
        for hashed, portable in machine.records_by_path():
            if hashed.exists():
                hashed.rename(portable)
        for name in ("home", "work"):
            shutil.copytree(machine.root / name, release.machine / name)


@contextmanager
def thawed(binary: Path, release: Release) -> Iterator[Machine]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        shutil.copytree(release.machine, root, dirs_exist_ok=True)
        # git keeps no modes.
        for path in root.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        machine = Machine(root, binary)
        for hashed, portable in machine.records_by_path():
            if portable.exists():
                portable.rename(hashed)
        if (root / REPOSITORY).exists():
            # Nor does it keep empty folders.
            (root / REPOSITORY / "refs").mkdir(exist_ok=True)
        try:
            yield machine
        finally:
            machine.shell("vault lock")
