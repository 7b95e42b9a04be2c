"""Ten times the input may cost at most twelve times the time and the memory, up to each limit."""

from collections.abc import Callable

from harness import Bench

AT_MOST = 12
FRESH = "cp scale-empty.vault scale.vault"


def compare(bench: Bench, work: str, largest: int, command: Callable[[int], str], prepare: str = "true") -> None:
    """`work` names the input at its larger size. The start-up of a process is part of both sides."""
    commands = [command(size) for size in (largest, largest // 10)]
    slow, quick = bench.time(*commands, runs=5 if largest == 1_000_000 else 20, prepare=prepare)
    bench.ratio(work, slow, "a tenth", quick, AT_MOST)
    peaks = []
    for line in commands:
        bench.shell(prepare)
        peaks.append(bench.peak_mebibytes(line))
    growth = peaks[0] / peaks[1]
    figure = f"{peaks[0]:.1f} MiB = {growth:.2f} × a tenth ({peaks[1]:.1f} MiB)"
    bench.row(f"{work}, memory", figure, f"{AT_MOST} ×", growth <= AT_MOST)


def on(name: str, words: str) -> Callable[[int], str]:
    """A command on the vault `name`. In both, {} stands for the size."""
    return lambda size: f"vault --vault {name}.vault {words}".replace("{}", str(size))


def values(bench: Bench) -> None:
    largest = 16 << 20
    for size in (largest, largest // 10):
        bench.shell(f"head -c {size} /dev/urandom >value-{size}; cp scale-empty.vault value-{size}.vault")
        bench.shell(on("value-{}", "add a --from-file value-{}")(size))
    compare(bench, "`add`, a value of 16 MiB", largest, on("scale", "add a --from-file value-{}"), FRESH)
    compare(bench, "`get`, a value of 16 MiB", largest, on("value-{}", "get a"))


def fields(bench: Bench) -> None:
    def add(name: str, count: int) -> str:
        return f"vault --vault {name}.vault add a " + " ".join(f"--field f{index}={index}" for index in range(count))

    for count in (250, 25):
        bench.shell(f"cp scale-empty.vault fields-{count}.vault; {add(f'fields-{count}', count)}")
    compare(bench, "`add`, 250 fields", 250, lambda count: add("scale", count), FRESH)
    compare(bench, "`get`, 250 fields", 250, on("fields-{}", "get a --json"))


def members(bench: Bench) -> None:
    for count in (1000, 100):
        vault = f"vault --vault members-{count}.vault"
        bench.shell(f"vault init members-{count}.vault; {vault} add a --generate")
        bench.shell(f"for number in $(seq 2 {count}); do {vault} member add ci-$number --new-key; done")
    compare(bench, "`get`, 1,000 members", 1000, on("members-{}", "get a"))
    compare(bench, "`set`, 1,000 members", 1000, on("members-{}", "set a --generate"))


def entries(bench: Bench) -> None:
    largest = 1_000_000
    for count in (largest, largest // 10):
        bench.shell(f"seq -f 'K%.0f=value' {count} >entries-{count}.env; vault init entries-{count}.vault")
        bench.shell(on("entries-{}", "import entries-{}.env")(count))
    compare(bench, "`import`, 1,000,000 entries", largest, on("scale", "import entries-{}.env"), FRESH)
    for name, words in (("get", "K1"), ("set", "K1 --generate"), ("ls", ""), ("verify", ""), ("export", "")):
        compare(bench, f"`{name}`, 1,000,000 entries", largest, on("entries-{}", f"{name} {words}"))


def run(bench: Bench) -> None:
    bench.shell("vault init scale-empty.vault")
    for part in (values, fields, members, entries):
        part(bench)
