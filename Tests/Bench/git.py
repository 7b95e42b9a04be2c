"""What a commit of one changed field adds to a packed repository."""

import random

from harness import Bench

COMMITS = 500
AT_MOST = 24


def packed_size(bench: Bench, folder: str) -> int:
    bench.shell(f"git -C {folder} gc -q")
    return sum(pack.stat().st_size for pack in (bench.folder / folder / ".git/objects/pack").glob("*.pack"))


def growth(bench: Bench, folder: str, sets: list[int]) -> float:
    """KB a commit."""
    bench.shell(f"git init -q {folder}; cp {bench.vault_of(1_000)} {folder}/secrets.vault")
    # Ciphertext does not compress, and trying would double the time of this file.
    for setting in ("user.name bench", "user.email bench@example.com", "gc.auto 0", "core.looseCompression 0"):
        bench.shell(f"git -C {folder} config {setting}")
    bench.shell(f"cd {folder}; git add secrets.vault; GIT_COMMITTER_DATE='@1700000000 +0000' git commit -qm start")
    before = packed_size(bench, folder)
    for hour, index in enumerate(sets, start=1):
        # Git pairs versions by date, and pairs them badly when many commits share a second.
        date = f"GIT_COMMITTER_DATE='@{1_700_000_000 + hour * 3600} +0000'"
        change = f"vault set r2/bucket-{index:06} --generate --hex --length 64"
        bench.shell(f"cd {folder}; {change}; {date} git commit -qam change")
    return (packed_size(bench, folder) - before) / len(sets) / 1000


def run(bench: Bench) -> None:
    spread = random.Random(0).choices(range(1_000), k=COMMITS)
    for name, sets in (("the same set", [500] * COMMITS), ("any set", spread)):
        size = growth(bench, name.replace(" ", "-"), sets)
        work = f"Packed git history, {COMMITS} commits that each change a field in {name} of 1,000"
        bench.row(work, f"{size:.1f} KB a commit", f"{AT_MOST} KB", size <= AT_MOST)
