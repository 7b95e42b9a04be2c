"""What every benchmark shares: a scratch home, hyperfine, and a table of ratios."""

import hashlib
import json
import os
import shlex
import subprocess
from pathlib import Path


def hex_digits(seed: str, count: int) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()[:count]


def legacy_sets(count: int) -> list[dict[str, str]]:
    """Made-up R2 sets, which `import` names r2/bucket-000000 and so on."""
    return [
        {
            "accountId": hex_digits(f"account {index}", 32),
            "accessKeyId": hex_digits(f"key {index}", 32),
            "secretAccessKey": hex_digits(f"secret {index}", 64),
            "bucketName": f"bucket-{index:06}",
        }
        for index in range(count)
    ]


class Bench:
    """Commands run in `folder`, with `vault` on PATH and VAULT_KEY set."""

    def __init__(self, folder: Path, binary: Path) -> None:
        self.folder = folder
        (folder / "bin").mkdir()
        (folder / "bin/vault").symlink_to(binary)
        self.env = {"HOME": str(folder), "PATH": f"{folder}/bin:{os.environ['PATH']}", "LANG": "C.UTF-8"}
        self.env["VAULT_KEY"] = self.shell("vault keygen").strip()
        self.shell("age-keygen -o age.key")
        self.age_recipient = self.shell("age-keygen -y age.key").strip()
        self.shell(f"echo secret | age -r {self.age_recipient} -o small.age")
        self.age = "age -d -i age.key small.age"

    def shell(self, script: str) -> str:
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{script}: exit {done.returncode}: {done.stderr}")
        return done.stdout

    def vault_of(self, count: int) -> str:
        """The name of a vault with `count` R2 sets, made on first use. Copy it before changing it."""
        name = f"sets-{count}.vault"
        if not (self.folder / name).exists():
            (self.folder / f"sets-{count}.json").write_text(json.dumps(legacy_sets(count)))
            self.shell(f"vault init {name}; vault --vault {name} import sets-{count}.json")
        return name

    def time(self, *commands: str, runs: int = 300, prepare: str | None = None, options: str = "") -> list[float]:
        """Median milliseconds of whole processes, run without a shell, taking turns so that drift hits all alike."""
        rounds = min(runs, 20)
        line = f"hyperfine -N --warmup {runs // 100} --runs {runs // rounds} --export-json times.json {options}"
        if prepare:
            line += f" --prepare {shlex.quote('sh -ec ' + shlex.quote(prepare))}"
        samples: list[list[float]] = [[] for _ in commands]
        for _ in range(rounds):
            self.shell(f"{line} {shlex.join(commands)}")
            for times, result in zip(samples, json.loads((self.folder / "times.json").read_text())["results"]):
                times += result["times"]
        return [sorted(times)[len(times) // 2] * 1000 for times in samples]

    def peak_mebibytes(self, command: str) -> float:
        self.shell(f"/usr/bin/time -f %M -o peak.txt {command} >/dev/null")
        return int((self.folder / "peak.txt").read_text()) / 1024

    def ratio(self, work: str, ours: float, peer: str, theirs: float, at_most: float) -> None:
        figure = f"{ours:.2f} ms = {ours / theirs:.2f} × {peer} ({theirs:.2f} ms)"
        self.row(work, figure, f"{at_most} ×", ours / theirs <= at_most)

    def row(self, work: str, figure: str, target: str, is_met: bool) -> None:
        print(f"| {work} | {figure} | {target} | {'met' if is_met else 'MISSED'} |", flush=True)
