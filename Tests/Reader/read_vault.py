#!/usr/bin/env python3
"""Prints all that a key reads of a vault as JSON, secrets included, after checking every rule in docs/format.md.

usage: VAULT_KEY=... read_vault.py [--try-every-slot] FILE    or the same with VAULT_PASSPHRASE=...

Needs only PyNaCl. A locked key takes both variables. VAULT_KEY may be an OpenSSH Ed25519 key without a passphrase.
Protected values stay sealed unless VAULT_PROTECT_PASSPHRASE opens them.
Exits 4 for a wrong key, 5 for a bad file, and 7 if its signer may not write or it lacks the key's pin.
Without a pin, nothing here shows that the file is the vault you expect: compare its "id".

--try-every-slot shows what the key can decrypt in a vault with grants, whatever the roster allows it.
It does not check who wrote a section.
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
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

T = TypeVar("T")
ROLES = {1: "reader", 2: "writer", 3: "owner"}
KINDS = {1: "secret", 2: "r2", 3: "s3"}
MIB = 1 << 20
ROOT = ""
Kdf = tuple[bytes, int, int]


class Member(NamedTuple):
    key: bytes
    role: int
    salt: bytes | None
    # Roles by folder. Empty for the whole vault.
    grants: dict[str, int]


class Row(NamedTuple):
    first: bytes
    live: int
    conflicts: int
    size: int
    key: bytes
    hash: bytes


class Section(NamedTuple):
    folder: str
    epoch: bytes
    revision: int
    time: int
    signer: bytes
    commitment: bytes
    head_hash: bytes
    pages_hash: bytes
    unsigned_record: bytes
    signature: bytes
    slots: bytes
    lineage: bytes
    table: bytes
    pages: bytes


class Roster(NamedTuple):
    members: dict[str, Member]
    hashes: list[bytes]
    # The epoch of each section, by folder.
    epochs: dict[str, bytes]
    format: int


class Vault(NamedTuple):
    """A file whose manifest is open and checked. Format 1 has rows and pages, and format 2 has sections."""

    id: bytes
    roster: Roster
    revision: int
    time: int
    locks: bytes
    public: bytes
    secret: bytes
    manifest_key: bytes
    rows: list[Row]
    pages: bytes
    sections: list[Section]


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


def open_box(box: bytes, public: bytes, secret: bytes, commitment: bytes) -> bytes | None:
    """Opens a slot of type 1. The commitment is part of the nonce in format 2, and empty for format 1."""
    nonce = hashlib.blake2b(box[:32] + public[:32] + commitment, digest_size=24).digest()
    return attempt(sodium.crypto_box_open, box[32:], nonce, box[:32], secret)


def open_any(boxes: list[bytes], public: bytes, secret: bytes, commitment: bytes) -> bytes | None:
    return next(filter(None, (open_box(box, public, secret, commitment) for box in boxes)), None)


def opened_part(key: bytes, sealed: bytes, part: str, associated: bytes = b"") -> Cursor:
    plaintext = unseal(key, sealed, associated)
    must(plaintext is not None, f"{part}: does not decrypt")
    return Cursor(plaintext, part)


def public_key(seed: bytes) -> bytes:
    signing, _ = sodium.crypto_sign_seed_keypair(derive(seed, 2, b"vault1id"))
    return sodium.crypto_scalarmult_base(derive(seed, 1, b"vault1id")) + signing


def setting(name: str) -> bytes:
    return os.environb.get(name.encode(), b"")


def read_ssh_key(armored: bytes) -> tuple[bytes, bytes]:
    """Returns the public key and the X25519 secret key."""
    found = re.fullmatch(rb"-+BEGIN OPENSSH PRIVATE KEY-+([A-Za-z0-9+/=\s]+)-+END OPENSSH PRIVATE KEY-+", armored)
    must(found, "VAULT_KEY is not an OpenSSH private key", 4)
    file = Cursor(base64.b64decode(found[1] + b"=="), "key")

    def strings(part: Cursor, count: int) -> list[bytes]:
        return [part.take(part.number(4)) for _ in range(count)]

    must(file.take(15) == b"openssh-key-v1\0" and strings(file, 3)[0] == b"none", "the SSH key has a passphrase", 4)
    file.number(4, 1, 1, "the count of keys")
    kind, _point, secret = strings(Cursor(strings(file, 2)[1][8:], "key"), 3)
    must(kind == b"ssh-ed25519" and len(secret) == 64, "the SSH key is not an Ed25519 key", 4)
    signing, secret = sodium.crypto_sign_seed_keypair(secret[:32])
    public = sodium.crypto_sign_ed25519_pk_to_curve25519(signing) + signing
    return public, sodium.crypto_sign_ed25519_sk_to_curve25519(secret)


def find_key(vault_id: bytes, passphrase_slots: list[tuple[Kdf, bytes]]) -> tuple[bytes, bytes, bytes]:
    """Returns the public key, the X25519 secret key and the pin, which may be empty."""
    if (text := setting("VAULT_KEY").strip()).startswith(b"-----BEGIN"):
        return *read_ssh_key(text), b""
    seed, pin = find_seed(vault_id, passphrase_slots)
    return public_key(seed), derive(seed, 1, b"vault1id"), pin


def find_seed(vault_id: bytes, passphrase_slots: list[tuple[Kdf, bytes]]) -> tuple[bytes, bytes]:
    """Returns the seed and its pin, which may be empty."""
    text, passphrase = setting("VAULT_KEY").strip(), setting("VAULT_PASSPHRASE")
    must(text or passphrase, "set VAULT_KEY or VAULT_PASSPHRASE", 4)
    if not text:
        seed = next(filter(None, (unseal(argon(passphrase, kdf), box, vault_id) for kdf, box in passphrase_slots)), b"")
        must(seed, "wrong passphrase", 4)
        return seed, b""
    must(re.fullmatch(rb"(?a)vault(sk1_\w{72}|lk1_\w{280})(\w{64})?", text), "VAULT_KEY is not a secret key", 4)
    raw = bytes.fromhex(text[9:].decode()) if re.fullmatch(rb"[0-9a-fA-F]+", text[9:]) else b""
    must(digest(raw[:-4])[:4] == raw[-4:], "VAULT_KEY has a typo", 4)
    if text.startswith(b"vaultsk1_"):
        return raw[:32], raw[32:-4]
    locked = Cursor(raw, "key")
    public, kdf, box, pin = locked.take(64), locked.kdf(), locked.take(48), locked.take(locked.left() - 4)
    seed = unseal(argon(passphrase, kdf), box, digest(public + pin))
    must(seed and public_key(seed) == public, "VAULT_PASSPHRASE does not unlock VAULT_KEY", 4)
    return seed, pin


def read_grants(roster: Cursor, role: int, least: int) -> dict[str, int]:
    grants: dict[str, int] = {}

    def read_grant() -> str:
        folder = roster.label()
        roster.must(folder != "/" and folder == folder.strip("/") + "/", "a folder is not a name and a slash")
        grants[folder] = roster.number(1, 1, 2, "a grant's role")
        return folder

    roster.ascending(roster.number(2, least, what="the count of grants"), read_grant, "folders")
    roster.must(not grants or role == max(grants.values()), "a role is not the highest of its grants")
    return grants


def changed_member(roster: Cursor, change: int, old: Member | None) -> Member | None:
    """Reads the further fields of a change, and returns what it makes of its member."""
    if change == 2:
        return None
    if change == 4:
        roster.must(old.salt, "only a passphrase's key can be replaced")
        key, salt, _predecessor = roster.take(64), roster.take(16), roster.take(80)
        return old._replace(key=key, salt=salt)
    if change in (3, 6):
        roster.must(change == 6 or not old.grants, "a role is set for a member with grants")
        role = roster.number(1, 1, 3, "a role")
        return old._replace(role=role, grants=read_grants(roster, role, 0) if change == 6 else {})
    key, role, salt = roster.take(64), roster.number(1, 1, 3, "a role"), roster.take(16) if roster.flag() else None
    return Member(key, role, salt, read_grants(roster, role, 1) if change == 5 else {})


def access(member: Member | None, folder: str) -> int:
    """2 if the member writes the folder, 1 if they only read it, else 0."""
    if not member:
        return 0
    if not member.grants:
        return min(member.role, 2)
    return max((role for granted, role in member.grants.items() if folder.startswith(granted)), default=0)


def section_folders(members: dict[str, Member]) -> set[str]:
    return {ROOT}.union(*(member.grants for member in members.values()))


def longest_cover(name: str, folders: set[str]) -> str:
    return max((folder for folder in folders if name.startswith(folder)), key=len)


def apply_change(roster: Cursor, members: dict[str, Member], signer: str | None) -> tuple[int, set[str]]:
    """Returns the change's type, and the sections that it touches."""
    change, name = roster.number(1, 1, 6, "a change's type"), roster.label()
    roster.must((name in members) != (change in (1, 5)), "a change adds a name twice, or names nobody")
    roster.must(name != signer or change not in (2, 3, 6), "a signer removes itself or sets its own access")
    before, old = section_folders(members), members.get(name)
    new = changed_member(roster, change, old)
    if change in (1, 4, 5):
        for other in members.values():
            roster.must(other.key[:32] != new.key[:32] and other.key[32:] != new.key[32:], "a key is already in use")
            roster.must(not new.salt or other.salt != new.salt, "a salt is already in use")
    if new:
        members[name] = new
    else:
        del members[name]
    after = section_folders(members)
    roster.must(len(members) <= 1000 and sum(bool(m.salt) for m in members.values()) <= 4, "too many members")
    roster.must(len(after - {ROOT}) <= 256, "too many folders")

    touched = {folder for folder in after if access(old, folder) != access(new, folder)}
    if change == 4:
        touched |= {folder for folder in after if access(new, folder)}
    if change in (1, 2, 4, 5) and (old or new).salt:
        touched.add(ROOT)
    for folder in before ^ after:
        touched |= {folder, longest_cover(folder, before & after)}
    return change, touched


def name_of(signer: bytes, members: dict[str, Member]) -> str | None:
    return next((name for name, member in members.items() if member.key[32:] == signer), None)


def role_of(signer: bytes, members: dict[str, Member]) -> int:
    return next((member.role for member in members.values() if member.key[32:] == signer), 0)


def read_roster(roster: Cursor) -> Roster:
    members: dict[str, Member] = {}
    hashes: list[bytes] = []
    epochs: dict[str, bytes] = {}
    types: set[int] = set()
    while roster.left() or not hashes:
        start, _nonce, _time, signer = roster.at, roster.take(16), roster.time(), roster.take(32)
        closed, changes = roster.take(32 * roster.number(4)), roster.number(2)
        roster.must(closed or changes, "a record does nothing")
        roster.must(not hashes or role_of(signer, members) == 3, "a record's signer is not an owner")
        signer_name = name_of(signer, members)
        applied = [apply_change(roster, members, signer_name) for _ in range(changes)]
        roster.must(hashes or (not closed and changes == 1 and role_of(signer, members) == 3), "wrong first record")
        signed = digest(b"vault1 record" + (hashes[-1] if hashes else bytes(32)) + roster.data[start : roster.at])
        signature = roster.take(64)
        roster.must(attempt(sodium.crypto_sign_open, signature + signed, signer), "wrong signature")
        hashes.append(digest(signed + signature))
        for change, touched in applied:
            types.add(change)
            epochs |= dict.fromkeys(touched, hashes[-1])
    epochs = {folder: epochs[folder] for folder in sorted(section_folders(members))}
    return Roster(members, hashes, epochs, 2 if types & {5, 6} else 1)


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


def read_rows(table: Cursor) -> list[Row]:
    take, number = table.take, table.number
    count = number(4, 1, what="the count of pages")
    return [Row(take(number(2)), number(4), number(4), number(4), take(32), take(32)) for _ in range(count)]


def read_pages(pages: Cursor, rows: list[Row]) -> list[dict]:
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


def split_slots(slots: Cursor) -> Iterator[tuple[int, bytes]]:
    while slots.left():
        yield slots.number(1), slots.take(slots.number(2))


def read_slots(slots: Cursor, version: int) -> tuple[list[bytes], list[bytes]]:
    """Returns the bodies of the slots of type 1, and of type 2."""
    boxes, locks = [], []
    slots.must(version == 1 or slots.left() <= 2 * MIB, "too large")
    for kind, body in split_slots(slots):
        if kind not in (1, 2):
            slots.must(version == 2, "a type is out of range")
            continue
        slots.must(kind == 2 or not locks, "a key's slot follows a passphrase's")
        slots.must(len(body) == (80 if kind == 1 else 72), "wrong length")
        (boxes if kind == 1 else locks).append(body)
    slots.must(1 <= len(boxes) <= 1000 and len(locks) <= 4, "too many or too few")
    return boxes, locks


def split_sections(manifest: Cursor, body: Cursor) -> list[Section]:
    """Reads the section records, and cuts out the parts that each one describes."""
    take, number = manifest.take, manifest.number
    sections = []
    for _ in range(number(2)):
        start, folder, epoch = manifest.at, manifest.label(0), take(32)
        revision, time, signer = number(8, 1, what="a section's revision"), manifest.time(), take(32)
        sizes = number(4), 16 * number(2, 0, 64, "a lineage"), number(4, 0, 256 * MIB, "a table's size"), number(8)
        hashes = take(32), take(32), take(32)
        record, signature = manifest.data[start : manifest.at], take(64)
        parts = [body.take(size) for size in sizes]
        sections.append(Section(folder, epoch, revision, time, signer, *hashes, record, signature, *parts))
    body.must(not body.left(), "the sizes do not add up")
    return sections


def open_vault(data: bytes) -> Vault:
    file = Cursor(data, "file")
    file.must(file.take(8) == b"VAULT\0\r\n", "not a vault")
    version = file.number(2, 1, what="the format")
    file.must(version <= 2, "a newer format than this reader knows")
    file.must(version == 1 or file.take(2) == b"\x1a\n", "not a vault, or its line ends were converted")
    vault_id, sizes = file.take(32), (file.number(4), file.number(4, 0, 256 * MIB), file.number(8))
    commitment, preamble, checksum = file.take(32), data[: file.at], file.take(32)
    slots, sealed_manifest, body = (file.take(size) for size in sizes)
    file.must(not file.left(), "bytes are left over")
    file.must(checksum == digest(preamble + slots), "wrong checksum")

    boxes, locks = read_slots(Cursor(slots, "slots"), version)
    passphrase_slots = [(Cursor(lock, "slots").kdf(), lock[24:]) for lock in locks]
    public, secret, pin = find_key(vault_id, passphrase_slots)
    key = open_any(boxes, public, secret, commitment if version == 2 else b"")
    must(key, "the key does not open this vault", 4)
    file.must(commitment == derive(key, 1, b"vault1mk"), "wrong commitment")

    manifest = opened_part(derive(key, 2, b"vault1mk"), sealed_manifest, "manifest")
    roster = read_roster(Cursor(manifest.take(manifest.number(4)), "roster"))
    members = roster.members
    manifest.must(version == roster.format, "the roster is of another format")
    revision, time, signer = manifest.number(8, 1, what="the revision"), manifest.time(), manifest.take(32)
    rows, pages = (read_rows(manifest), body) if version == 1 else ([], b"")
    sections = split_sections(manifest, Cursor(body, "sections")) if version == 2 else []
    signed = digest(b"vault%d file" % version + checksum + digest(manifest.data[: manifest.at]))
    manifest.must(attempt(sodium.crypto_sign_open, manifest.take(64) + signed, signer), "wrong signature")
    manifest.padding()
    manifest.must(vault_id == roster.hashes[0], "the roster is another vault's")
    must(role_of(signer, members) >= 2, "the signer may not write", 7)
    manifest.must(len(boxes) == len(members) and any(m.key == public for m in members.values()), "wrong slots")
    salts = [member.salt for member in members.values() if member.salt]
    manifest.must([kdf[0] for kdf, _ in passphrase_slots] == salts, "wrong salts")
    must(not pin or pin in roster.hashes, "the key is pinned to another vault", 7)
    return Vault(vault_id, roster, revision, time, b"".join(locks), public, secret, key, rows, pages, sections)


def table_context(vault: Vault, section: Section) -> bytes:
    return vault.id + section.epoch + section.folder.encode()


def read_section(vault: Vault, section: Section) -> tuple[dict, list[dict]]:
    """Returns a summary, and the entries if the key is a reader's. Any member's key checks the outside."""
    members, folder, part = vault.roster.members, section.folder, f"section {section.folder or '(root)'}"
    readers = [name for name, member in members.items() if access(member, folder)]
    writers = [name for name, member in members.items() if access(member, folder) == 2]
    signer = name_of(section.signer, members)
    signed = digest(b"vault2 section" + vault.id + section.unsigned_record + (vault.locks if folder == ROOT else b""))
    must(section.epoch == vault.roster.epochs[folder], f"{part}: wrong epoch")
    must(attempt(sodium.crypto_sign_open, section.signature + signed, section.signer), f"{part}: wrong signature")
    must(signer in writers, f"{part}: the signer may not write", 7)
    must(section.head_hash == digest(section.slots + section.lineage + section.table), f"{part}: wrong head hash")
    must(section.pages_hash == digest(section.pages), f"{part}: wrong pages hash")
    boxes, locks = read_slots(Cursor(section.slots, f"{part}: slots"), 2)
    must(len(boxes) == len(readers) and not locks, f"{part}: wrong slots")

    summary = {"folder": folder, "epoch": section.epoch.hex(), "revision": section.revision, "time": section.time}
    summary |= {"signer": signer, "readers": readers, "writers": writers}
    if not any(members[name].key == vault.public for name in readers):
        return summary | {"closed": True, "pages": None}, []
    key = open_any(boxes, vault.public, vault.secret, section.commitment)
    must(key, f"{part}: no slot opens for one of its readers")
    must(section.commitment == derive(key, 1, b"vault1mk"), f"{part}: wrong commitment")
    table = opened_part(derive(key, 2, b"vault1mk"), section.table, f"{part}: table", table_context(vault, section))
    rows = read_rows(table)
    table.padding()
    entries, folders = read_pages(Cursor(section.pages, f"{part}: page"), rows), set(vault.roster.epochs)
    must(all(longest_cover(e["name"], folders) == folder for e in entries), f"{part}: a name belongs elsewhere")
    return summary | {"closed": False, "pages": len(rows)}, entries


def read_vault(vault: Vault) -> dict:
    members = vault.roster.members
    listed = [{"name": name, "role": ROLES[m.role], "passphrase": bool(m.salt)} for name, m in members.items()]
    found = {"id": vault.id.hex(), "pin": vault.roster.hashes[-1].hex(), "revision": vault.revision}
    found |= {"time": vault.time, "members": listed}
    if vault.roster.format == 1:
        return found | {"pages": len(vault.rows), "entries": read_pages(Cursor(vault.pages, "page"), vault.rows)}
    for row, member in zip(listed, members.values(), strict=True):
        row["only"] = [{"folder": folder, "role": ROLES[role]} for folder, role in member.grants.items()] or None
    must([s.folder for s in vault.sections] == list(vault.roster.epochs), "manifest: not the roster's sections")
    summaries, groups = zip(*(read_section(vault, section) for section in vault.sections), strict=True)
    entries = sorted((entry for group in groups for entry in group), key=lambda entry: entry["name"])
    return found | {"sections": summaries, "pages": sum(s["pages"] or 0 for s in summaries), "entries": entries}


def with_derived(keys: set[bytes]) -> set[bytes]:
    return keys | {derive(key, number, b"vault1mk") for key in keys for number in (1, 2)}


def pages_under(key: bytes, pages: bytes) -> Iterator[tuple[int, bytes]]:
    """The offset and plaintext of each page that the key opens, found without a table.

    A page of under 65536 entries starts with two zeros, so sealed it starts with two bytes that the key decides.
    """
    opening = sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(bytes(2), b"", bytes(24), key)[:2]
    start = -1
    while (start := pages.find(opening, start + 1)) >= 0:
        ends = range(start + 4096 + 16, len(pages) + 1, 4096) if start % 16 == 0 else ()
        if plaintext := next(filter(None, (unseal(key, pages[start:end]) for end in ends)), None):
            yield start, plaintext


def try_every_slot(vault: Vault) -> dict:
    """Tries the key on every slot of every section, and every key that this gives on every table and page."""
    must(vault.sections, "a vault without grants has no sections: each member reads all of it", 2)
    file_commitment = derive(vault.manifest_key, 1, b"vault1mk")
    keys = {vault.manifest_key, *(section.commitment for section in vault.sections)}
    reports = []
    for section in vault.sections:
        boxes = [body for _, body in split_slots(Cursor(section.slots, "slots")) if len(body) == 80]
        commitments = {section.commitment, file_commitment, b""}
        opened = [key for box in boxes for c in commitments if (key := open_box(box, vault.public, vault.secret, c))]
        keys.update(opened)
        reports.append({"folder": section.folder, "slots": len(opened), "rows": [], "entries": []})

    tried: set[bytes] = set()
    while untried := with_derived(keys) - tried:
        tried |= untried
        for section, report in zip(vault.sections, reports, strict=True):
            contexts = (table_context(vault, section), b"")
            for table in filter(None, (unseal(key, section.table, ad) for key in untried for ad in contexts)):
                rows = read_rows(Cursor(table, "table"))
                keys.update(row.key for row in rows)
                report["rows"] = [{"first": shown(r.first), "live": r.live, "conflicts": r.conflicts} for r in rows]

    for section, report in zip(vault.sections, reports, strict=True):
        for _, plaintext in sorted(page for key in tried for page in pages_under(key, section.pages)):
            page = Cursor(plaintext, "page")
            report["entries"] += [read_entry(page) for _ in range(page.number(4))]
    return {"sections": reports}


if __name__ == "__main__":
    names = [argument for argument in sys.argv[1:] if argument != "--try-every-slot"]
    must(len(names) == 1 and Path(names[0]).is_file(), f"name one vault file.\n\n{__doc__}", 2)
    read = try_every_slot if "--try-every-slot" in sys.argv else read_vault
    print(json.dumps(read(open_vault(Path(names[0]).read_bytes())), indent=1))
