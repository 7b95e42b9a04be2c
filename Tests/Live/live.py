"""Tries vault against a Cloudflare account, on a scratch bucket that it makes and deletes, and prints a table.

CLOUDFLARE_API_TOKEN must have Account API Tokens Write and Workers R2 Storage Write.
"""

import argparse
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path

CLOUDFLARE = "https://api.cloudflare.com/client/v4"
SET = "r2/live"
OBJECT, VAULT_OBJECT = "hello.txt", "secrets.vault"
# Cloudflare says that a change to a token can take a minute.
PATIENCE_SECONDS = 90


class Failure(Exception):
    pass


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def request(method: str, url: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
    """A presigned URL is a secret, so no failure names it."""
    headers = {"User-Agent": "vault-live"} | (headers or {})
    try:
        with urllib.request.urlopen(urllib.request.Request(url, body, headers, method=method), timeout=60) as reply:
            return reply.read()
    except urllib.error.HTTPError as error:
        raise Failure(f"{method} answered HTTP {error.code}") from None
    except OSError as error:
        raise Failure(f"{method} failed: {type(error).__name__}") from None


class Trial:
    def __init__(self, arguments: argparse.Namespace, folder: str) -> None:
        self.arguments = arguments
        self.folder = folder
        self.bucket = f"vault-live-{secrets.token_hex(6)}"
        self.has_bucket = False
        self.old_url = ""
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("VAULT_", "XDG_", "AWS_"))
        }
        self.env = inherited | {"HOME": folder, "CLOUDFLARE_API_BASE_URL": arguments.api}
        self.env["VAULT_KEY"] = self.vault("keygen")
        self.vault("init", "secrets.vault")

    def vault(self, *words: str, given: str = "") -> str:
        command = [str(self.arguments.binary.resolve()), "--no-input", *words]
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, input=given, capture_output=True, text=True, check=False
        )
        require(done.returncode == 0, " ".join(done.stderr.split()))
        return done.stdout.strip()

    def api(self, method: str, path: str, body: object = None) -> object:
        headers = {"Authorization": f"Bearer {os.environ['CLOUDFLARE_API_TOKEN']}", "Content-Type": "application/json"}
        url = f"{self.arguments.api}/accounts/{self.arguments.account}/{path}"
        return json.loads(request(method, url, None if body is None else json.dumps(body).encode(), headers))["result"]

    def own_tokens(self) -> list[str]:
        """Those named after the scratch bucket, and no others."""
        found, page = [], 1
        while tokens := self.api("GET", f"tokens?page={page}&per_page=50"):
            found += [token["id"] for token in tokens if token["name"].startswith(f"{self.bucket} ")]
            page += 1
        return found

    def url(self, key: str, method: str = "GET") -> str:
        return self.vault("r2", "presign", SET, key, "--method", method)

    def make_bucket(self) -> None:
        self.api("POST", "r2/buckets", {"name": self.bucket})
        self.has_bucket = True

    def create(self) -> None:
        endpoint = ["--endpoint", self.arguments.endpoint] if self.arguments.endpoint else []
        address = ["--account-id", self.arguments.account, "--bucket", self.bucket, *endpoint]
        self.vault("r2", "create", SET, *address, "--scope", "object-read-write", "--expires", "1d")

    def check(self) -> None:
        self.vault("r2", "check", SET)

    def presign(self) -> None:
        request("PUT", self.url(OBJECT, "PUT"), b"hello")
        require(request("GET", self.url(OBJECT)) == b"hello", "the object came back changed")

    def temporary_credentials(self) -> None:
        keys = json.loads(self.vault("r2", "temp", SET, "--ttl", "10m"))
        fields = {name: keys[name] for name in ("accessKeyId", "secretAccessKey", "sessionToken")}
        fields |= {name: self.vault("get", SET, name) for name in ("accountId", "bucketName", "endpoint")}
        entries = [{"name": "temporary", "kind": "r2", "fields": fields}]
        self.vault("import", "-", given=json.dumps({"format": "vault-export", "version": 1, "entries": entries}))
        try:
            self.vault("r2", "check", "temporary")
        finally:
            self.vault("rm", "temporary")

    def sync(self) -> None:
        self.vault("remote", "set", f"s3://{self.bucket}/{VAULT_OBJECT}", "--credentials", SET)
        for _ in range(2):
            self.vault("set", "edit", "--generate")
            self.vault("sync")
        stored = request("GET", self.url(VAULT_OBJECT))
        require(stored == (Path(self.folder) / "secrets.vault").read_bytes(), "the store holds another file")

    def rotate(self) -> None:
        self.old_url = self.url(OBJECT)
        self.vault("r2", "rotate", SET)
        require(len(self.own_tokens()) == 2, "there should be an old token and a new one")
        for url in (self.old_url, self.url(OBJECT)):
            request("GET", url)
        self.vault("sync")

    def revoke(self) -> None:
        self.vault("r2", "revoke", SET)
        require(self.own_tokens() == [self.vault("get", SET, "accessKeyId")], "only the new token should be left")
        self.check()
        for _ in range(PATIENCE_SECONDS // 3):
            try:
                request("GET", self.old_url)
            except Failure as refusal:
                require(str(refusal).endswith(("401", "403")), str(refusal))
                return
            time.sleep(3)
        raise Failure("the old key still works")

    def clean_up(self) -> None:
        """Each part is tried, whatever became of the others."""
        if not self.has_bucket:
            return
        faults = []
        for key in (OBJECT, VAULT_OBJECT):
            # Where this fails, either there is no such object or the bucket's deletion says so.
            attempt(lambda key=key: request("DELETE", self.url(key, "DELETE")))
        faults.append(attempt(lambda: [self.api("DELETE", f"tokens/{token}") for token in self.own_tokens()]))
        faults.append(attempt(lambda: self.api("DELETE", f"r2/buckets/{self.bucket}")))
        require(
            not any(faults), f"delete the bucket {self.bucket} and its tokens by hand: {list(filter(None, faults))}"
        )


def attempt(step: Callable[[], object]) -> str | None:
    try:
        step()
    except Failure as failure:
        return str(failure)
    return None


def report(step: Callable[[], None]) -> bool:
    start = time.monotonic()
    fault = attempt(step)
    result = "ok" if fault is None else f"FAILED: {fault}"
    print(f"| {step.__name__.replace('_', ' ')} | {result} | {time.monotonic() - start:.1f} s |", flush=True)
    return fault is None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--account", help="the account to use, which is never taken from the environment")
    parser.add_argument("--api", default=os.environ.get("CLOUDFLARE_API_BASE_URL"), help="a stand-in for the API")
    parser.add_argument("--endpoint", help="the stand-in's S3 endpoint")
    arguments = parser.parse_args()
    if not arguments.account:
        parser.error("this makes and deletes a bucket and tokens, so name the account: make live ACCOUNT=ID")
    if bool(arguments.api) != bool(arguments.endpoint):
        parser.error("a stand-in needs both --api and --endpoint, or half of the requests would go to Cloudflare")
    if not os.environ.get("CLOUDFLARE_API_TOKEN"):
        parser.error("CLOUDFLARE_API_TOKEN is not set")
    arguments.api = (arguments.api or CLOUDFLARE).rstrip("/")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="vault-live-") as folder:
        trial = Trial(arguments, folder)
        print("| Step | Result | Time |\n|---|---|---|")
        try:
            results = [report(trial.make_bucket) and report(trial.create)]
            if results[0]:
                results += [
                    report(step) for step in (trial.check, trial.presign, trial.temporary_credentials, trial.sync)
                ]
                results.append(report(trial.rotate) and report(trial.revoke))
        finally:
            is_clean = report(trial.clean_up)
    return 0 if all(results) and is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
