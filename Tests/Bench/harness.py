"""What every benchmark shares: a scratch home, hyperfine, and a table of ratios."""

import hashlib
import json
import os
import shlex
import shutil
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


def drop_from_page_cache(path: str) -> None:
    """A program that was just written starts sooner than one read back from disk, which is what a user has."""
    with open(path, "rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def milliseconds(value: float) -> str:
    return f"{value:.2f} ms" if value < 10 else f"{value:,.0f} ms"


class Bench:
    """Commands run in `folder`, with `vault` on PATH and VAULT_KEY set. So is `baseline`, if there is one."""

    def __init__(self, folder: Path, binary: Path, baseline: Path | None) -> None:
        self.folder = folder
        self.met = 0
        self.missed: list[str] = []
        (folder / "bin").mkdir()
        # Copies, since the page cache keeps a file that another process is running.
        shutil.copy(binary, folder / "bin/vault")
        shutil.copy(binary.with_name("vault-broker"), folder / "bin")
        if baseline:
            shutil.copy(baseline, folder / "bin/baseline")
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

    def vault_of(self, count: int, program: str = "vault") -> str:
        """The name of a vault with `count` R2 sets, made by `program` on first use. Copy it before changing it."""
        name = f"{program}-sets-{count}.vault"
        if not (self.folder / name).exists():
            (self.folder / f"sets-{count}.json").write_text(json.dumps(legacy_sets(count)))
            self.shell(f"{program} init {name}; {program} --vault {name} import sets-{count}.json")
        return name

    def vault_with(self, secrets: dict[str, str], title: str, program: str = "vault") -> str:
        """The name of a vault of `secrets`, made by `program` on the first use of `title`."""
        name = f"{program}-{title}.vault"
        if not (self.folder / name).exists():
            (self.folder / f"{title}.json").write_text(json.dumps(secrets))
            self.shell(f"{program} init {name}; {program} --vault {name} import {title}.json")
        return name

    def drop_programs(self, *commands: str) -> None:
        """Drops each program that the commands name. The warm-up reads them back."""
        words = {word for command in commands for word in shlex.split(command)}
        for path in filter(None, (shutil.which(word, path=self.env["PATH"]) for word in words)):
            drop_from_page_cache(path)

    def time(self, *commands: str, runs: int = 300, prepare: str | None = None, options: str = "") -> list[float]:
        """Median milliseconds of whole processes, run without a shell, taking turns so that drift hits all alike."""
        self.drop_programs(*commands)
        rounds = min(runs, max(20, runs // 10))
        line = f"hyperfine -N --export-json times.json {options}"
        if prepare:
            line += f" --prepare {shlex.quote('sh -ec ' + shlex.quote(prepare))}"
        self.shell(f"{line} --runs 1 {shlex.join(commands)}")
        line += f" --warmup {min(2, runs // 100)} --runs {runs // rounds}"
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
        figure = f"{milliseconds(ours)} = {ours / theirs:.2f} × {peer} ({milliseconds(theirs)})"
        self.row(work, figure, f"{at_most} ×", ours / theirs <= at_most)

    def row(self, work: str, figure: str, target: str, is_met: bool) -> None:
        if is_met:
            self.met += 1
        else:
            self.missed.append(work)
        print(f"| {work} | {figure} | {target} | {'met' if is_met else '**missed**'} |", flush=True)
