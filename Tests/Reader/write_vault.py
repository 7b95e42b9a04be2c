"""Writes vault files from docs/format.md, right or wrong in any one field.

For test vectors only: every "random" byte is fixed, so that the vectors can be made again and compared.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nacl import bindings as sodium
from read_vault import argon, derive, digest, padded, public_key

TIME = 1_750_000_000
READER, WRITER, OWNER = 1, 2, 3
Edit = Callable[[bytes], bytes]
Grant = tuple[bytes, int]


def unchanged(data: bytes) -> bytes:
    return data


def flip(at: int) -> Edit:
    return lambda data: data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


def fixed(purpose: str, size: int = 32) -> bytes:
    return hashlib.shake_256(purpose.encode()).digest(size)


def number(size: int, value: int) -> bytes:
    return value.to_bytes(size, "big")


def sized(size: int, data: bytes) -> bytes:
    return number(size, len(data)) + data


def counted(size: int, items: Sequence[bytes]) -> bytes:
    return number(size, len(items)) + b"".join(items)


def optional(data: bytes | None) -> bytes:
    return b"\0" if data is None else b"\1" + data


def pad(data: bytes) -> bytes:
    return data.ljust(padded(len(data)), b"\0")


def seal(key: bytes, message: bytes, associated: bytes = b"") -> bytes:
    return sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(message, associated, bytes(24), key)


def box(message: bytes, seed: bytes, commitment: bytes = b"", ephemeral: bytes | None = None) -> bytes:
    """`crypto_box_seal`, or with a commitment the box of format 2. By default each recipient has an ephemeral key."""
    receiver, secret = public_key(seed)[:32], ephemeral or digest(b"ephemeral" + seed)
    sender = sodium.crypto_scalarmult_base(secret)
    nonce = hashlib.blake2b(sender + receiver + commitment, digest_size=24).digest()
    return sender + sodium.crypto_box(message, nonce, receiver, secret)


def sign(seed: bytes, message: bytes) -> bytes:
    return sodium.crypto_sign(message, sodium.crypto_sign_seed_keypair(derive(seed, 2, b"vault1id"))[1])[:64]


def key_text(seed: bytes, pin: bytes = b"") -> str:
    return "vaultsk1_" + (seed + pin + digest(seed + pin)[:4]).hex()


def kdf(salt: bytes, passes: int = 2, memory: int = 65536) -> bytes:
    return salt + number(4, passes) + number(4, memory)


def slot(kind: int, body: bytes) -> bytes:
    return bytes([kind]) + sized(2, body)


def passphrase_slot(passphrase: str, salt: bytes, seed: bytes, vault_id: bytes) -> bytes:
    return slot(2, kdf(salt) + seal(argon(passphrase.encode(), (salt, 2, 65536)), seed, vault_id))


def add(name: bytes, key: bytes, role: int, salt: bytes | None = None) -> bytes:
    return b"\1" + sized(2, name) + key + bytes([role]) + optional(salt)


def remove(name: bytes) -> bytes:
    return b"\2" + sized(2, name)


def set_role(name: bytes, role: int) -> bytes:
    return b"\3" + sized(2, name) + bytes([role])


def replace_key(name: bytes, old: bytes, new: bytes, salt: bytes) -> bytes:
    return b"\4" + sized(2, name) + public_key(new) + salt + box(old, new)


def grants(only: Sequence[Grant]) -> bytes:
    return counted(2, [sized(2, folder) + bytes([role]) for folder, role in only])


def add_with_grants(name: bytes, key: bytes, role: int, *only: Grant, salt: bytes | None = None) -> bytes:
    return b"\5" + add(name, key, role, salt)[1:] + grants(only)


def set_access(name: bytes, role: int, *only: Grant) -> bytes:
    return b"\6" + sized(2, name) + bytes([role]) + grants(only)


@dataclass(frozen=True)
class Roster:
    data: bytes = b""
    hashes: tuple[bytes, ...] = ()

    def then(
        self, signer: bytes, *changes: bytes, closes: Sequence[bytes] = (), signature: Edit = unchanged
    ) -> "Roster":
        body = fixed("nonce", 16) + number(8, TIME) + public_key(signer)[32:] + counted(4, closes) + counted(2, changes)
        signed = digest(b"vault1 record" + (self.hashes[-1] if self.hashes else bytes(32)) + body)
        proof = signature(sign(signer, signed))
        return Roster(self.data + body + proof, (*self.hashes, digest(signed + proof)))


def version_id(index: int) -> bytes:
    return number(16, index)


def field(name: bytes = b"value", value: bytes = b"made-up", literal: int = 0) -> bytes:
    return sized(2, name) + bytes([literal]) + sized(4, value)


def version(
    index: int = 1,
    *,
    parents: Sequence[int] = (),
    time: int = TIME,
    author: bytes = b"laptop",
    kind: int = 1,
    protection: bytes | None = None,
    note: bytes = b"",
    tags: Sequence[bytes] = (),
    fields: Sequence[bytes] = (field(),),
) -> bytes:
    start = version_id(index) + number(4, 1 + len(parents)) + number(8, time) + sized(2, author)
    start += counted(4, [version_id(parent) for parent in parents]) + bytes([kind])
    if kind == 0:
        return start
    metadata = optional(protection) + optional(None) + optional(None) + sized(4, note) + sized(2, b"")
    return start + number(8, TIME) + bytes(8) + metadata + counted(2, [sized(2, t) for t in tags]) + counted(2, fields)


@dataclass(frozen=True)
class Entry:
    name: bytes = b"token"
    versions: Sequence[bytes] = (version(),)
    status: int = 0
    heads: int = 1
    pruned: Sequence[int] = ()
    purged: Sequence[int] = ()
    extra: bytes = b""

    def encoded(self) -> bytes:
        gone = b"".join(counted(4, [version_id(index) for index in ids]) for ids in (self.pruned, self.purged))
        body = number(2, self.heads) + counted(2, self.versions) + gone + self.extra
        return sized(2, self.name) + bytes([self.status]) + sized(4, body)


@dataclass(frozen=True)
class Page:
    """A field that is None takes its right value."""

    entries: Sequence[Entry] = (Entry(),)
    first: bytes | None = None
    counts: tuple[int, int] | None = None
    listed_key: bytes | None = None
    plaintext: Edit = unchanged
    # Applied once the row is made, as by a member who knows the page's key and cannot sign.
    forged: Edit = unchanged

    def row_and_bytes(self, key: bytes) -> tuple[bytes, bytes]:
        plaintext = self.plaintext(pad(counted(4, [entry.encoded() for entry in self.entries])))
        statuses, sealed = [entry.status for entry in self.entries], seal(key, plaintext)
        live, conflicts = self.counts or (len(statuses) - statuses.count(1), statuses.count(2))
        first = self.first or (self.entries[0].name if self.entries else b"")
        row = sized(2, first) + number(4, live) + number(4, conflicts) + number(4, len(sealed))
        return row + (self.listed_key or key) + digest(sealed), seal(key, self.forged(plaintext))


@dataclass(frozen=True)
class File:
    """A field that is None takes its right value. Checksum and signature cover whatever the fields say."""

    roster: Roster
    recipients: Sequence[bytes]
    signer: bytes
    pages: Sequence[Page] = (Page(),)
    format: int = 1
    vault_id: bytes | None = None
    commitment: bytes | None = None
    revision: int = 1
    after_pages: bytes = b""
    slots: Edit = unchanged
    signature: Edit = unchanged
    manifest: Edit = unchanged

    def encoded(self) -> bytes:
        key = fixed("manifest key")
        made = [page.row_and_bytes(fixed(f"page key {index}")) for index, page in enumerate(self.pages)]
        pages = b"".join(sealed for _, sealed in made) + self.after_pages
        body = sized(4, self.roster.data) + number(8, self.revision) + number(8, TIME) + public_key(self.signer)[32:]
        body += counted(4, [row for row, _ in made])
        slots = self.slots(b"".join(slot(1, box(key, seed)) for seed in self.recipients))
        manifest_size = len(self.manifest(pad(body + bytes(64)))) + 16
        preamble = b"VAULT\0\r\n" + number(2, self.format) + (self.vault_id or self.roster.hashes[0])
        preamble += number(4, len(slots)) + number(4, manifest_size) + number(8, len(pages))
        preamble += self.commitment or derive(key, 1, b"vault1mk")
        checksum = digest(preamble + slots)
        signature = self.signature(sign(self.signer, digest(b"vault1 file" + checksum + digest(body))))
        manifest = seal(derive(key, 2, b"vault1mk"), self.manifest(pad(body + signature)))
        return preamble + checksum + slots + manifest + pages
