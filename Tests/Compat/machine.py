"""A scratch machine that starts with all that the release left on disk."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
RELEASE = HERE / "release"
FROZEN = RELEASE / "machine"
VAULTS = {"project": "work/secrets.vault", "personal": "home/.local/share/vault/default.vault"}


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
        """The release names some records by a hash of the vault's path. Gives that name, and one that can travel."""
        for folder in (self.root / "home/.local/state/vault").iterdir():
            for label, path in VAULTS.items():
                digest = hashlib.blake2b(bytes(self.root / path), digest_size=32).hexdigest()
                yield folder / digest, folder / label


def freeze(binary: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(folder).resolve(), binary)
        result = machine.shell((HERE / "freeze.sh").read_text())
        if result.returncode != 0:
            raise SystemExit(result.stderr)
        for hashed, portable in machine.records_by_path():
            if hashed.exists():
                hashed.rename(portable)
        for name in ("home", "work"):
            shutil.copytree(machine.root / name, FROZEN / name)


@contextmanager
def thawed(binary: Path) -> Iterator[Machine]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        shutil.copytree(FROZEN, root, dirs_exist_ok=True)
        # git keeps no modes.
        for path in root.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        machine = Machine(root, binary)
        for hashed, portable in machine.records_by_path():
            if portable.exists():
                portable.rename(hashed)
        try:
            yield machine
        finally:
            machine.shell("vault lock")
