"""Writes files of format 2, as write_vault.py does those of format 1.

Epochs and readers are given, never worked out, so the vectors check a reader's own reckoning of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from read_vault import derive, digest, public_key
from write_vault import TIME, Edit, Page, Roster, box, counted, fixed, number, pad, seal, sign, sized, slot, unchanged

EPHEMERAL = fixed("ephemeral key")


def section_key(folder: bytes) -> bytes:
    return digest(b"section key" + folder)


def key_slots(key: bytes, commitment: bytes, recipients: Sequence[bytes], ephemeral: bytes | None) -> bytes:
    return b"".join(slot(1, box(key, seed, commitment, ephemeral)) for seed in recipients)


@dataclass(frozen=True)
class Section:
    """A field that is None takes its right value. Hashes and signature cover whatever the fields say."""

    folder: bytes
    epoch: bytes
    readers: Sequence[bytes]
    signer: bytes
    pages: Sequence[Page] = (Page([]),)
    revision: int = 1
    time: int = TIME
    lineage: Sequence[bytes] = ()
    # The section's key, and what its pages' keys are made from. By default both follow from the folder.
    key: bytes | None = None
    page_seed: bytes | None = None
    # None gives each slot its own.
    ephemeral: bytes | None = EPHEMERAL
    commitment: bytes | None = None
    nonce_commitment: bytes | None = None
    table_context: bytes | None = None
    table_size: int | None = None
    pages_size: int | None = None
    pages_hash: bytes | None = None
    signed_id: bytes | None = None
    signed_locks: bytes | None = None
    after_pages: bytes = b""
    slots: Edit = unchanged
    table: Edit = unchanged
    # What someone who cannot sign does: alter the signed bytes, or keep another copy's signature or whole record.
    altered: Edit = unchanged
    signature_of: "Section | None" = None
    record_of: "Section | None" = None

    def record_and_bytes(self, vault_id: bytes, locks: bytes) -> tuple[bytes, bytes]:
        key, page_seed = self.key or section_key(self.folder), self.page_seed or section_key(self.folder)
        made = [page.row_and_bytes(digest(page_seed + number(4, index))) for index, page in enumerate(self.pages)]
        pages = b"".join(sealed for _, sealed in made) + self.after_pages
        rows = self.table(pad(counted(4, [row for row, _ in made])))
        table = seal(derive(key, 2, b"vault1mk"), rows, self.table_context or vault_id + self.epoch + self.folder)
        commitment = self.commitment or derive(key, 1, b"vault1mk")
        slots = self.slots(key_slots(key, self.nonce_commitment or commitment, self.readers, self.ephemeral))
        head = slots + b"".join(self.lineage) + table

        record = sized(2, self.folder) + self.epoch + number(8, self.revision) + number(8, self.time)
        record += public_key(self.signer)[32:] + number(4, len(slots)) + number(2, len(self.lineage))
        record += number(4, self.table_size or len(table)) + number(8, self.pages_size or len(pages))
        record += commitment + digest(head) + (self.pages_hash or digest(pages))
        right_locks = b"" if self.folder else locks
        signed_locks = right_locks if self.signed_locks is None else self.signed_locks
        record += sign(self.signer, digest(b"vault2 section" + (self.signed_id or vault_id) + record + signed_locks))
        if self.signature_of:
            record = record[:-64] + self.signature_of.record_and_bytes(vault_id, locks)[0][-64:]
        if self.record_of:
            record = self.record_of.record_and_bytes(vault_id, locks)[0]
        return record, self.altered(head + pages)


@dataclass(frozen=True)
class SectionedFile:
    """A field that is None takes its right value. Checksum and signature cover whatever the fields say."""

    roster: Roster
    recipients: Sequence[bytes]
    signer: bytes
    sections: Sequence[Section]
    # Whole slots of type 2. The root signs them as they are here, before `slots` edits them.
    locks: Sequence[bytes] = ()
    magic: bytes = b"VAULT\0\r\n\0\2\x1a\n"
    vault_id: bytes | None = None
    ephemeral: bytes | None = EPHEMERAL
    commitment: bytes | None = None
    nonce_commitment: bytes | None = None
    revision: int = 1
    signed_as: bytes = b"vault2 file"
    after_sections: bytes = b""
    slots: Edit = unchanged
    signature: Edit = unchanged
    manifest: Edit = unchanged

    def encoded(self) -> bytes:
        key, vault_id = fixed("manifest key"), self.vault_id or self.roster.hashes[0]
        made = [s.record_and_bytes(vault_id, b"".join(lock[3:] for lock in self.locks)) for s in self.sections]
        sections = b"".join(data for _, data in made) + self.after_sections
        body = sized(4, self.roster.data) + number(8, self.revision) + number(8, TIME) + public_key(self.signer)[32:]
        body += counted(2, [record for record, _ in made])
        commitment = self.commitment or derive(key, 1, b"vault1mk")
        in_nonce = commitment if self.nonce_commitment is None else self.nonce_commitment
        slots = self.slots(key_slots(key, in_nonce, self.recipients, self.ephemeral) + b"".join(self.locks))
        manifest_size = len(self.manifest(pad(body + bytes(64)))) + 16
        preamble = self.magic + vault_id + number(4, len(slots)) + number(4, manifest_size) + number(8, len(sections))
        checksum = digest(preamble + commitment + slots)
        signature = self.signature(sign(self.signer, digest(self.signed_as + checksum + digest(body))))
        manifest = seal(derive(key, 2, b"vault1mk"), self.manifest(pad(body + signature)))
        return preamble + commitment + checksum + slots + manifest + sections
