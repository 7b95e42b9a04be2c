"""Each importer on 10,000 and on 100,000 entries: ten times the input may take twelve times as long."""

import json
import plistlib
from collections.abc import Callable

from harness import Bench, legacy_sets

Sets = list[dict[str, str]]
SMALL, LARGE = 10_000, 100_000


def lines(template: str, header: str = "") -> Callable[[Sets], bytes]:
    return lambda sets: (header + "".join(template.format(**fields) for fields in sets)).encode()


def as_json(document: object) -> bytes:
    return json.dumps(document).encode()


def plist(form: plistlib.PlistFormat) -> Callable[[Sets], bytes]:
    return lambda sets: plistlib.dumps({"fiaxe.r2credentials": as_json(sets)}, fmt=form)


def archive(sets: Sets) -> bytes:
    entries = [{"name": fields["bucketName"], "kind": "r2", "fields": fields} for fields in sets]
    return as_json({"format": "vault-export", "version": 1, "entries": entries})


def bitwarden(sets: Sets) -> bytes:
    logins = [(fields["bucketName"], {"password": fields["secretAccessKey"]}) for fields in sets]
    items = [{"type": 1, "name": name, "folderId": "f", "login": login} for name, login in logins]
    return as_json({"folders": [{"id": "f", "name": "Work"}], "items": items})


def parameters(sets: Sets) -> bytes:
    items = [{"Name": fields["bucketName"], "Type": "String", "Value": fields["secretAccessKey"]} for fields in sets]
    return as_json({"Parameters": items})


def hashicorp(sets: Sets) -> bytes:
    values = {fields["bucketName"]: fields["secretAccessKey"] for fields in sets}
    return as_json({"data": {"data": values, "metadata": {"version": 1}}})


WRITERS: dict[str, Callable[[Sets], bytes]] = {
    "legacy array": as_json,
    "legacy sets of one bucket": lambda sets: as_json([fields | {"bucketName": "media"} for fields in sets]),
    "hex": lambda sets: as_json(sets).hex().encode(),
    "binary plist": plist(plistlib.FMT_BINARY),
    "XML plist": plist(plistlib.FMT_XML),
    "JSON export": archive,
    "CSV export": lines("{bucketName},secret,value,{secretAccessKey},\n", "name,kind,field,value,encoding\n"),
    "nested JSON": lambda sets: as_json({"app": {fields["bucketName"]: fields["secretAccessKey"] for fields in sets}}),
    ".env": lines('KEY_{accountId}="{secretAccessKey}"\n'),
    "AWS credentials": lines(
        "[{bucketName}]\naws_access_key_id = {accessKeyId}\naws_secret_access_key = {secretAccessKey}\n"
    ),
    "rclone.conf": lines(
        "[{bucketName}]\ntype = s3\naccess_key_id = {accessKeyId}\nsecret_access_key = {secretAccessKey}\n"
        "endpoint = https://{accountId}.r2.cloudflarestorage.com\n"
    ),
    "IAM CSV": lines("{bucketName},{accessKeyId},{secretAccessKey}\n", "User name,Access key ID,Secret access key\n"),
    "login CSV": lines(
        "{bucketName},https://example.com,{accountId},{secretAccessKey},\n", "name,url,username,password,note\n"
    ),
    "Enpass CSV": lines("{bucketName},Username,{accountId},*Password,{secretAccessKey}\n"),
    "Bitwarden JSON": bitwarden,
    "SSM listing": parameters,
    "HashiCorp secret": hashicorp,
    "YAML": lines("  {bucketName}: {secretAccessKey}\n", "app:\n"),
    "Kubernetes Secret": lines("  {bucketName}: {secretAccessKey}\n", "apiVersion: v1\nkind: Secret\ndata:\n"),
}


def run(bench: Bench) -> None:
    sets = legacy_sets(LARGE)
    for name, write in WRITERS.items():
        (bench.folder / "large.in").write_bytes(write(sets))
        (bench.folder / "small.in").write_bytes(write(sets[:SMALL]))
        commands = (f"vault --vault imported.vault import {file}" for file in ("large.in", "small.in"))
        many, few = bench.time(*commands, runs=5, prepare="rm -f imported.vault; vault init imported.vault")
        bench.ratio(f"`import`, {name}, {LARGE:,} entries", many, "a tenth", few, 12)
