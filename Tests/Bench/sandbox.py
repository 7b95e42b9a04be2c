"""What `run --sandbox` costs, beside the same client under a plain `run`. The store is MinIO on loopback, with TLS."""

import copy
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Bench, hex_digits

KEY_ID, SECRET = hex_digits("key", 32), hex_digits("secret", 64)
PLAIN = "vault run media --"
CONFINED = "vault run media --sandbox --scope object-read-write --"
REQUESTS = """
import sys, boto3, botocore.config
from concurrent.futures import ThreadPoolExecutor
count, width = map(int, sys.argv[1:])
s3 = boto3.client("s3", config=botocore.config.Config(max_pool_connections=width, retries={"total_max_attempts": 1}))
def read(_):
    return s3.get_object(Bucket="media", Key="small")["Body"].read() == b"small\\n"
print(sum(ThreadPoolExecutor(width).map(read, range(count))))
"""


@contextmanager
def minio(bench: Bench) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    bench.shell(
        "mkdir ../certs; cd ../certs; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        " -subj /CN=minio -addext subjectAltName=IP:127.0.0.1 -keyout private.key -out public.crt"
    )
    certificate = str(bench.folder.parent / "certs/public.crt")
    bench.env = bench.env | dict.fromkeys(["SSL_CERT_FILE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE"], certificate)
    settings = {"MINIO_ROOT_USER": KEY_ID, "MINIO_ROOT_PASSWORD": SECRET, "MINIO_SITE_REGION": "auto"}
    settings |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
    command = ["minio", "server", "--quiet", "--certs-dir", "certs", "--address", address, "minio-data"]
    settings |= bench.env
    with subprocess.Popen(command, cwd=bench.folder.parent, env=settings, stdout=subprocess.DEVNULL) as server:
        try:
            signing = f"--aws-sigv4 aws:amz:auto:s3 -u {KEY_ID}:{SECRET} -H x-amz-content-sha256:UNSIGNED-PAYLOAD"
            patience = "--retry 60 --retry-delay 1 --retry-all-errors"
            bench.shell(f"curl -fsS {patience} {signing} -X PUT https://{address}/media")
            yield f"https://{address}"
        finally:
            server.kill()


def broker_mebibytes(bench: Bench, command: str) -> float:
    """The peak of the broker's resident memory while the command runs."""
    peak = 0
    with subprocess.Popen(command.split(), cwd=bench.folder, env=bench.env, stdin=subprocess.DEVNULL) as vault:
        while vault.poll() is None:
            found = subprocess.run(["pgrep", "-P", str(vault.pid), "vault-broker"], capture_output=True, check=False)
            try:
                status = Path(f"/proc/{int(found.stdout)}/status").read_text()
                peak = int(status.partition("VmHWM:")[2].split()[0])
            except (OSError, ValueError, IndexError):
                pass  # It has not started, or has just ended.
            time.sleep(0.05)
    if vault.returncode != 0 or peak == 0:
        raise RuntimeError(f"{command}: exit {vault.returncode}, or no broker was seen")
    return peak / 1024


def run(whole: Bench) -> None:
    # A sandbox refuses the home folder as its project.
    bench = copy.copy(whole)
    bench.folder = whole.folder / "sandbox/project"
    bench.folder.mkdir(parents=True)
    with minio(bench) as endpoint:
        (bench.folder / "many.py").write_text(REQUESTS)
        bench.shell(f"""
            git init -q; vault init secrets.vault; head -c 1G /dev/urandom >large
            echo {SECRET} | vault add media --s3 --access-key-id {KEY_ID} --bucket media \
                --region auto --endpoint {endpoint}
            echo small | {PLAIN} rclone rcat r2:media/small
        """)
        bare = "bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev true"
        ours, theirs = bench.time(f"{CONFINED} true", bare, runs=200)
        bench.ratio("`run --sandbox`, starting `true`", ours, "bare bubblewrap", theirs, 4)
        # Each installation on PATH takes mounts, and bubblewrap reads the table of all mounts again for every one.
        lean = copy.copy(bench)
        lean.env = bench.env | {"PATH": f"{whole.folder}/bin:/usr/bin:/bin"}
        ours, theirs = lean.time(f"{CONFINED} true", bare, runs=200)
        bench.ratio("the same, with only the system's programs on `PATH`", ours, "bare bubblewrap", theirs, 4)

        for name, upload in {
            "aws": "aws s3 cp --quiet large s3://media/large",
            "rclone": "rclone copyto --ignore-times large r2:media/large",
        }.items():
            # One upload's time varies by a third, which is more than the sandbox adds.
            ours, theirs = bench.time(f"{CONFINED} {upload}", f"{PLAIN} {upload}", runs=20)
            bench.ratio(f"`run --sandbox`, a 1 GiB upload by {name}", ours, "no sandbox", theirs, 1.25)
            peak = broker_mebibytes(bench, f"{CONFINED} {upload}")
            bench.row("the broker's memory in that upload", f"{peak:.1f} MiB", "32 MiB", peak < 32)

        ours, theirs = bench.time(*(f"{way} python3 many.py 1000 1" for way in [CONFINED, PLAIN]), runs=5)
        bench.ratio("`run --sandbox`, 1,000 small requests by boto3", ours, "no sandbox", theirs, 1.5)
        answered = int(bench.shell(f"{CONFINED} python3 many.py 1024 64"))
        bench.row("`run --sandbox`, 1,024 requests, 64 at once", f"{answered:,} succeed", "all", answered == 1024)
    bench.shell("rm -r large ../minio-data")
