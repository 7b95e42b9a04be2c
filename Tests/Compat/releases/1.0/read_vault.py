#!/usr/bin/env python3
"""Prints all of a vault as JSON, secrets included, after checking every rule in docs/format.md.

usage: VAULT_KEY=... read_vault.py FILE    or    VAULT_PASSPHRASE=... read_vault.py FILE

Needs only PyNaCl. A locked key takes both variables. Protected values stay sealed unless VAULT_PROTECT_PASSPHRASE
opens them. Exits 4 for a wrong key, 5 for a bad file, and 7 if its signer may not write or it lacks the key's pin.
Without a pin, nothing here shows that the file is the vault you expect: compare its "id".
"""

import base64
import contextlib
import functools
import hashlib
import json
import os
import re
import sys
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

T = TypeVar("T")
ROLES = {1: "reader", 2: "writer", 3: "owner"}
KINDS = {1: "secret", 2: "r2", 3: "s3"}
Kdf = tuple[bytes, int, int]


class Member(NamedTuple):
    key: bytes
    role: int
    salt: bytes | None


def must(holds: object, rule: str, status: int = 5) -> None:
    if not holds:
        print(f"read_vault: {rule}", file=sys.stderr)
        sys.exit(status)


class Cursor:
    """Reads the notation of the specification from one part of a file."""

    def __init__(self, data: bytes, part: str) -> None:
        self.data, self.part, self.at = data, part, 0

    def must(self, holds: object, rule: str) -> None:
        must(holds, f"{self.part}: {rule}")

    def left(self) -> int:
        return len(self.data) - self.at

    def take(self, size: int) -> bytes:
        self.must(size <= self.left(), "cut short")
        self.at += size
        return self.data[self.at - size : self.at]

    def number(self, size: int, least: int = 0, most: int = 2**63 - 1, what: str = "a number") -> int:
        value = int.from_bytes(self.take(size), "big")
        self.must(least <= value <= most, f"{what} is out of range")
        return value

    def flag(self) -> bool:
        return self.number(1, 0, 1, "a flag") == 1

    def time(self) -> int:
        return self.number(8, 0, 253402300799, "a time")

    def kdf(self) -> Kdf:
        return self.take(16), self.number(4, 2, 10, "the count of passes"), self.number(4, 65536, 1048576, "the memory")

    def text(self, size: int) -> str:
        value = shown(self.take(size))
        self.must(isinstance(value, str), "text is not UTF-8")
        return value

    def label(self, least: int = 1) -> str:
        value = self.text(self.number(2, least, 512, "a label's length"))
        self.must(not re.search("[\x00-\x1f\x7f-\x9f]", value), "a label holds a control character")
        return value

    def ascending(self, count: int, read: Callable[[], T], what: str) -> list[T]:
        items = [read() for _ in range(count)]
        self.must(all(a < b for a, b in pairwise(items)), f"{what} are not ascending")
        return items

    def ids(self) -> list[str]:
        return self.ascending(self.number(4), lambda: self.take(16).hex(), "ids")

    def padding(self) -> None:
        self.must(len(self.data) == padded(self.at) and not any(self.take(self.left())), "wrong padding")


def padded(size: int) -> int:
    return size + -size % max(4096, 1 << size.bit_length() >> 5)


def shown(value: bytes) -> str | dict[str, str]:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(value).decode()}


def digest(message: bytes) -> bytes:
    return hashlib.blake2b(message, digest_size=32).digest()


def derive(key: bytes, number: int, context: bytes) -> bytes:
    return hashlib.blake2b(key=key, salt=number.to_bytes(8, "little"), person=context, digest_size=32).digest()


@functools.cache
def argon(passphrase: bytes, kdf: Kdf) -> bytes:
    with contextlib.suppress(UnicodeDecodeError):
        passphrase = unicodedata.normalize("NFC", passphrase.decode()).encode()
    return sodium.crypto_pwhash_alg(32, passphrase, kdf[0], kdf[1], kdf[2] * 1024, sodium.crypto_pwhash_ALG_ARGON2ID13)


def attempt(function: Callable[..., bytes], *arguments: bytes) -> bytes | None:
    with contextlib.suppress(CryptoError):
        return function(*arguments)
    return None


def unseal(key: bytes, sealed: bytes, associated: bytes = b"", nonce: bytes = bytes(24)) -> bytes | None:
    if len(sealed) < 16:
        return None
    return attempt(sodium.crypto_aead_xchacha20poly1305_ietf_decrypt, sealed, associated, nonce, key)


def opened_part(key: bytes, sealed: bytes, part: str) -> Cursor:
    plaintext = unseal(key, sealed)
    must(plaintext is not None, f"{part}: does not decrypt")
    return Cursor(plaintext, part)


def public_key(seed: bytes) -> bytes:
    signing, _ = sodium.crypto_sign_seed_keypair(derive(seed, 2, b"vault1id"))
    return sodium.crypto_scalarmult_base(derive(seed, 1, b"vault1id")) + signing


def setting(name: str) -> bytes:
    return os.environb.get(name.encode(), b"")


def find_seed(vault_id: bytes, passphrase_slots: list[tuple[Kdf, bytes]]) -> tuple[bytes, bytes]:
    """Returns the seed and its pin, which may be empty."""
    text, passphrase = setting("VAULT_KEY").strip(), setting("VAULT_PASSPHRASE")
    must(text or passphrase, "set VAULT_KEY or VAULT_PASSPHRASE", 4)
    if not text:
        seed = next(filter(None, (unseal(argon(passphrase, kdf), box, vault_id) for kdf, box in passphrase_slots)), b"")
        must(seed, "wrong passphrase", 4)
        return seed, b""
    must(re.fullmatch(rb"(?a)vault(sk1_(\w{72}|\w{136})|lk1_\w{280})", text), "VAULT_KEY is not a secret key", 4)
    raw = bytes.fromhex(text[9:].decode()) if re.fullmatch(rb"[0-9a-fA-F]+", text[9:]) else b""
    must(digest(raw[:-4])[:4] == raw[-4:], "VAULT_KEY has a typo", 4)
    if text.startswith(b"vaultsk1_"):
        return raw[:32], raw[32:-4]
    locked = Cursor(raw, "key")
    public, kdf, box = locked.take(64), locked.kdf(), locked.take(48)
    seed = unseal(argon(passphrase, kdf), box, digest(public))
    must(seed and public_key(seed) == public, "VAULT_PASSPHRASE does not unlock VAULT_KEY", 4)
    return seed, b""


def apply_change(roster: Cursor, members: dict[str, Member], signer: str | None) -> None:
    change, name = roster.number(1, 1, 4, "a change's type"), roster.label()
    roster.must((name in members) == (change != 1), "a change adds a name twice, or names nobody")
    if change in (2, 3):
        roster.must(name != signer, "a signer removes or demotes itself")
        if change == 2:
            del members[name]
        else:
            members[name] = members[name]._replace(role=roster.number(1, 1, 3, "a role"))
        return
    if change == 1:
        new = Member(roster.take(64), roster.number(1, 1, 3, "a role"), roster.take(16) if roster.flag() else None)
    else:
        roster.must(members[name].salt, "only a passphrase's key can be replaced")
        new, _predecessor = Member(roster.take(64), members[name].role, roster.take(16)), roster.take(80)
    for old in members.values():
        roster.must(old.key[:32] != new.key[:32] and old.key[32:] != new.key[32:], "a key is already in use")
        roster.must(not new.salt or old.salt != new.salt, "a salt is already in use")
    members[name] = new
    roster.must(len(members) <= 1000 and sum(bool(m.salt) for m in members.values()) <= 4, "too many members")


def role_of(signer: bytes, members: dict[str, Member]) -> int:
    return next((member.role for member in members.values() if member.key[32:] == signer), 0)


def read_roster(roster: Cursor) -> tuple[dict[str, Member], list[bytes]]:
    members: dict[str, Member] = {}
    hashes: list[bytes] = []
    while roster.left() or not hashes:
        start, _nonce, _time, signer = roster.at, roster.take(16), roster.time(), roster.take(32)
        closed, changes = roster.take(32 * roster.number(4)), roster.number(2)
        roster.must(closed or changes, "a record does nothing")
        roster.must(not hashes or role_of(signer, members) == 3, "a record's signer is not an owner")
        signer_name = next((name for name, member in members.items() if member.key[32:] == signer), None)
        for _ in range(changes):
            apply_change(roster, members, signer_name)
        roster.must(hashes or (not closed and changes == 1 and role_of(signer, members) == 3), "wrong first record")
        signed = digest(b"vault1 record" + (hashes[-1] if hashes else bytes(32)) + roster.data[start : roster.at])
        signature = roster.take(64)
        roster.must(attempt(sodium.crypto_sign_open, signature + signed, signer), "wrong signature")
        hashes.append(digest(signed + signature))
    return members, hashes


def read_version(body: Cursor, number: int) -> dict:
    version = {"version": number, "id": body.take(16).hex(), "depth": body.number(4), "time": body.time()}
    version |= {"author": body.label(), "parents": body.ids(), "kind": KINDS.get(body.number(1, 0, 3, "a kind"))}
    if not version["kind"]:
        return version
    version |= {"rotated": body.time(), "epoch": body.take(8).hex()}
    kdf = body.kdf() if body.flag() else None
    version |= {"protected": bool(kdf), "expires": body.time() if body.flag() else None}
    version |= {"position": body.number(4) if body.flag() else None, "note": body.text(body.number(4))}
    version |= {"owner": body.label(0), "tags": body.ascending(body.number(2, 0, 256), body.label, "tags")}
    fields, literal, passphrase = {}, [], setting("VAULT_PROTECT_PASSPHRASE")

    def read_field() -> str:
        name = body.label()
        body.must(":" not in name, "a field's name holds a colon")
        literal.extend([name] if body.flag() else [])
        value = body.take(body.number(4))
        opened = unseal(argon(passphrase, kdf), value[24:], name.encode(), value[:24]) if kdf and passphrase else None
        fields[name] = {"sealed": value.hex()} if kdf and opened is None else shown(opened if kdf else value)
        return name

    body.ascending(body.number(2, 1, 256, "the count of fields"), read_field, "fields")
    return version | {"fields": fields, "literal": literal}


def read_entry(page: Cursor) -> dict:
    name, status, body = page.label(), page.number(1), Cursor(page.take(page.number(4)), "entry")
    page.must(name.strip("/") == name, "a name starts or ends with a slash")
    heads = body.number(2, 1, what="the count of heads")
    versions = [read_version(body, index + 1) for index in range(body.number(2, heads, what="the count of versions"))]
    pruned, purged = body.ids(), body.ids()
    ids = [version["id"] for version in versions] + pruned + purged
    body.must(not body.left(), "bytes are left over")
    body.must(len(set(ids)) == len(ids), "an id appears twice")
    body.must(status == (2 if heads > 1 else 0 if versions[-1]["kind"] else 1), "wrong status")
    for version in versions:
        version["version"] += len(pruned) + len(purged)
    entry = {"name": name, "status": ("live", "removed", "conflict")[status]}
    return entry | {"current": versions[-heads:], "earlier": versions[:-heads], "pruned": pruned, "purged": purged}


def read_pages(pages: Cursor, rows: list[tuple[bytes, int, int, int, bytes, bytes]]) -> list[dict]:
    entries: list[dict] = []
    for first, live, conflicts, size, key, page_hash in rows:
        sealed = pages.take(size)
        pages.must(digest(sealed) == page_hash, "wrong hash")
        page = opened_part(key, sealed, "page")
        found = [read_entry(page) for _ in range(page.number(4))]
        page.padding()
        statuses = [entry["status"] for entry in found]
        page.must(first == (found[0]["name"].encode() if found else b"") and (found or len(rows) == 1), "wrong name")
        counts = len(found) - statuses.count("removed"), statuses.count("conflict")
        page.must((live, conflicts) == counts, "wrong counts")
        entries += found
    pages.must(not pages.left(), "the sizes do not add up")
    pages.must(all(a["name"] < b["name"] for a, b in pairwise(entries)), "names are not ascending")
    return entries


def read_slots(slots: Cursor) -> tuple[list[bytes], list[tuple[Kdf, bytes]]]:
    boxes, passphrases = [], []
    while slots.left():
        kind = slots.number(1, 2 if passphrases else 1, 2, "a type")
        slots.must(slots.number(2) == (80 if kind == 1 else 72), "wrong length")
        boxes.append(slots.take(80)) if kind == 1 else passphrases.append((slots.kdf(), slots.take(48)))
    slots.must(1 <= len(boxes) <= 1000 and len(passphrases) <= 4, "too many or too few")
    return boxes, passphrases


def read_vault(data: bytes) -> dict:
    file = Cursor(data, "file")
    file.must(file.take(8) == b"VAULT\0\r\n", "not a vault")
    file.must(file.number(2, 1, what="the format") == 1, "a newer format than this reader knows")
    vault_id, sizes = file.take(32), (file.number(4), file.number(4, 0, 256 << 20), file.number(8))
    commitment, checksum = file.take(32), file.take(32)
    slots, sealed_manifest, pages = (file.take(size) for size in sizes)
    file.must(not file.left(), "bytes are left over")
    file.must(checksum == digest(data[:90] + slots), "wrong checksum")

    boxes, passphrase_slots = read_slots(Cursor(slots, "slots"))
    seed, pin = find_seed(vault_id, passphrase_slots)
    public, secret = public_key(seed), derive(seed, 1, b"vault1id")
    key = next(filter(None, (attempt(sodium.crypto_box_seal_open, box, public[:32], secret) for box in boxes)), b"")
    must(key, "the key does not open this vault", 4)
    file.must(commitment == derive(key, 1, b"vault1mk"), "wrong commitment")

    manifest = opened_part(derive(key, 2, b"vault1mk"), sealed_manifest, "manifest")
    take, number = manifest.take, manifest.number
    members, hashes = read_roster(Cursor(take(number(4)), "roster"))
    revision, time, signer = number(8, 1, what="the revision"), manifest.time(), take(32)
    rows = [(take(number(2)), number(4), number(4), number(4), take(32), take(32)) for _ in range(number(4, 1))]
    signed = digest(b"vault1 file" + checksum + digest(manifest.data[: manifest.at]))
    manifest.must(attempt(sodium.crypto_sign_open, take(64) + signed, signer), "wrong signature")
    manifest.padding()
    manifest.must(vault_id == hashes[0], "the roster is another vault's")
    must(role_of(signer, members) >= 2, "the signer may not write", 7)
    manifest.must(len(boxes) == len(members) and any(m.key == public for m in members.values()), "wrong slots")
    salts = [member.salt for member in members.values() if member.salt]
    manifest.must([kdf[0] for kdf, _ in passphrase_slots] == salts, "wrong salts")
    must(not pin or pin in hashes, "the key is pinned to another vault", 7)

    listed = [{"name": name, "role": ROLES[m.role], "passphrase": bool(m.salt)} for name, m in members.items()]
    vault = {"id": vault_id.hex(), "pin": hashes[-1].hex(), "revision": revision, "time": time, "members": listed}
    return vault | {"pages": len(rows), "entries": read_pages(Cursor(pages, "page"), rows)}


if __name__ == "__main__":
    must(len(sys.argv) == 2 and Path(sys.argv[1]).is_file(), f"name one vault file.\n\n{__doc__}", 2)
    print(json.dumps(read_vault(Path(sys.argv[1]).read_bytes()), indent=1))
