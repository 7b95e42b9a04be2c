"""The vectors of format 1."""

from dataclasses import replace

import write_vault as w
from read_vault import public_key
from vector_index import HEADER, INTACT, MANIFEST, PAGE, ROSTER, SIGNER, SIZE, SLOTS, Expected, files, row
from write_vault import OWNER, READER, WRITER, Entry, File, Page, Roster, field, fixed, flip, version

LAPTOP, CI, RECOVERY, OUTSIDER = (fixed(name) for name in ("laptop", "ci", "recovery", "outsider"))
SALT, PASSPHRASE = fixed("salt", 16), "caf\u00e9 vector"
FOUND = w.add(b"laptop", public_key(LAPTOP), OWNER)
FOUNDED = Roster().then(LAPTOP, FOUND)
TEAM = FOUNDED.then(LAPTOP, w.add(b"ci", public_key(CI), READER))
BASE = File(TEAM, (LAPTOP, CI), LAPTOP)
LOCK = w.passphrase_slot(PASSPHRASE, SALT, RECOVERY, TEAM.hashes[0])
WITH_RECOVERY = TEAM.then(LAPTOP, w.add(b"recovery", public_key(RECOVERY), OWNER, SALT))


def vector(name: str, expected: Expected, about: str, file: File | bytes, **credential: str) -> None:
    files[name] = file if isinstance(file, bytes) else file.encoded()
    row(name, expected, about, credential or {"key": w.key_text(LAPTOP)})


def base(**changes: object) -> File:
    return replace(BASE, **changes)


def locked(slots: w.Edit) -> File:
    return File(WITH_RECOVERY, (LAPTOP, CI, RECOVERY), LAPTOP, slots=slots)


def changed(*changes: bytes, signer: bytes = LAPTOP, members: tuple[bytes, ...] = (LAPTOP, CI)) -> File:
    return File(TEAM.then(signer, *changes), members, LAPTOP)


def paged(*pages: list[bytes]) -> File:
    return base(pages=[Page([Entry(name) for name in names]) for names in pages])


def page(**changes: object) -> File:
    return base(pages=[Page(**changes)])


def entry(**changes: object) -> File:
    return page(entries=[Entry(**changes)])


def content(**changes: object) -> File:
    return entry(versions=[version(**changes)])


def accepted() -> None:
    vector("good-plain", INTACT, "two members and one entry; most other vectors change one thing in it", BASE)
    vector("good-empty", INTACT, "one page without entries", paged([]))
    vector("good-pages", INTACT, "names in byte order", paged([b"Z", b"a"], ["\uff5e".encode(), "\U0001f511".encode()]))
    pinned = w.key_text(CI, TEAM.hashes[1])
    vector("good-second-slot", INTACT, "a pinned key, and boxes with different ephemeral keys", BASE, key=pinned)
    file = locked(lambda slots: slots + LOCK)
    vector("good-passphrase", INTACT, "a passphrase given decomposed", file, passphrase="cafe\u0301 vector")
    closing = TEAM.then(LAPTOP, closes=[fixed("fork")]).then(LAPTOP, w.set_role(b"ci", WRITER))
    vector("good-roster", INTACT, "a record that only closes a fork; a writer signs", File(closing, (LAPTOP, CI), CI))
    heads = [version(3, parents=[2]), version(4, parents=[3]), version(5, parents=[3], kind=0)]
    file = entry(versions=heads, heads=2, status=2, pruned=[1], purged=[2])
    vector("good-conflict", INTACT, "a conflict with a tombstone, and pruned and purged ids", file)
    vector("good-large", INTACT, "a page padded in steps of 8 KiB", content(fields=[field(value=bytes(131072))]))


def outer_layer() -> None:
    good = BASE.encoded()
    vector("key-outsider", (4, "does not open"), "the key is no member's", BASE, key=w.key_text(OUTSIDER))
    vector("key-pin", (7, "pinned vault"), "the key's pin is in no record", BASE, key=w.key_text(LAPTOP, fixed("pin")))
    file = locked(lambda slots: slots + w.passphrase_slot(PASSPHRASE, SALT, RECOVERY, fixed("other vault")))
    vector("key-slot-moved", (4, "wrong passphrase"), "the slot is another vault's", file, passphrase=PASSPHRASE)
    vector("file-magic", (5, "not a vault"), "a bit of the magic is flipped", flip(0)(good))
    vector("file-line-ends", (5, "line ends"), "CRLF became LF", good.replace(b"\r\n", b"\n"))
    vector("file-format-0", HEADER, "the format is 0", base(format=0))
    vector("file-format-3", (5, "has format 3"), "a newer format, unlike this one past its number", good[:9] + b"\3")
    vector("file-short", SIZE, "the last byte is missing", good[:-1])
    vector("file-long", SIZE, "a byte follows the pages", good + b"\0")
    vector("file-checksum", HEADER, "a bit of a slot is flipped", flip(130)(good))
    vector("slots-commitment", SLOTS, "the commitment is another key's", base(commitment=fixed("commitment")))
    vector("slots-none", SLOTS, "there is no slot", base(recipients=()))
    vector("slots-type", SLOTS, "a slot has type 3", locked(lambda slots: slots + b"\3" + LOCK[1:]))
    vector("slots-length", SLOTS, "a slot has 73 bytes", locked(lambda slots: slots + w.slot(2, LOCK[3:] + b"\0")))
    vector("slots-order", SLOTS, "the passphrase's slot comes first", locked(lambda slots: LOCK + slots))
    for name, cost in {"passes": w.kdf(SALT, passes=1), "memory": w.kdf(SALT, memory=1048577)}.items():
        file = locked(lambda slots, cost=cost: slots + w.slot(2, cost + LOCK[27:]))
        vector(f"slots-{name}", SLOTS, f"a passphrase's cost is out of bounds: {name}", file)
    vector("slots-salt", SLOTS, "a slot's salt is not the member's", locked(lambda slots: slots + flip(3)(LOCK)))
    vector("slots-extra", SLOTS, "one more slot than members", base(recipients=(LAPTOP, CI, OUTSIDER)))
    file, key = base(recipients=(LAPTOP, OUTSIDER)), w.key_text(OUTSIDER, TEAM.hashes[0])
    vector("slots-outsider", SLOTS, "the key has a slot and is no member's", file, key=key)


def manifest_layer() -> None:
    vector("manifest-cipher", MANIFEST, "a bit of the sealed manifest is flipped", flip(400)(BASE.encoded()))
    vector("manifest-revision-0", MANIFEST, "the revision is 0", base(revision=0))
    vector("manifest-revision-huge", MANIFEST, "the revision is 2^63", base(revision=2**63))
    vector("manifest-no-pages", MANIFEST, "there is no page", paged())
    vector("manifest-sizes", MANIFEST, "the rows leave a byte of the pages out", base(after_pages=b"\0"))
    vector("manifest-order", MANIFEST, "first names descend", paged([b"b"], [b"a"]))
    vector("manifest-empty-page", MANIFEST, "an empty page is not the only one", paged([], [b"a"]))
    vector("manifest-padding", MANIFEST, "the padding is not zeros", base(manifest=flip(-1)))
    vector("manifest-padding-long", MANIFEST, "too much padding", base(manifest=lambda data: data + bytes(4096)))
    vector("manifest-signature", (5, "signature"), "a bit of the signature is flipped", base(signature=flip(0)))
    vector("manifest-signer-reader", SIGNER, "a reader signed", base(signer=CI))
    vector("manifest-signer-outsider", SIGNER, "someone who is no member signed", base(signer=OUTSIDER))


def roster_layer() -> None:
    def alone(roster: Roster) -> File:
        return File(roster, (LAPTOP,), LAPTOP)

    def joining(
        name: bytes = b"new", key: bytes = public_key(OUTSIDER), role: int = READER, by: bytes = LAPTOP
    ) -> File:
        return changed(w.add(name, key, role), signer=by, members=(LAPTOP, CI, OUTSIDER))

    vector("roster-id", ROSTER, "the vault id is not the first record's hash", base(vault_id=fixed("id")))
    forged = Roster().then(LAPTOP, FOUND, signature=flip(0))
    vector("roster-signature", ROSTER, "the founder's signature is wrong", alone(forged))
    vector("roster-founder", ROSTER, "the first record's signer is someone else", alone(Roster().then(CI, FOUND)))
    closing = Roster().then(LAPTOP, FOUND, closes=[fixed("fork")])
    vector("roster-first-closes", ROSTER, "the first record closes a fork", alone(closing))
    longer = TEAM.then(LAPTOP, w.set_role(b"ci", READER)).then(LAPTOP, w.set_role(b"ci", WRITER))
    skipped = len(TEAM.then(LAPTOP, w.set_role(b"ci", READER)).data)
    file = base(roster=replace(TEAM, data=TEAM.data + longer.data[skipped:]))
    vector("roster-gap", ROSTER, "a record is left out of the chain", file)
    vector("roster-empty-record", ROSTER, "a record changes and closes nothing", changed())
    vector("roster-not-owner", ROSTER, "a reader adds a member", joining(by=CI))
    vector("roster-name-twice", ROSTER, "an added name is in use", joining(name=b"ci"))
    half = public_key(OUTSIDER)[:32] + public_key(CI)[32:]
    vector("roster-key-twice", ROSTER, "half of an added key is in use", joining(key=half))
    vector("roster-role", ROSTER, "a role is 4", joining(role=4))
    vector("roster-self", ROSTER, "an owner demotes itself", changed(w.set_role(b"laptop", WRITER)))
    swap = w.replace_key(b"recovery", RECOVERY, OUTSIDER, fixed("new salt", 16))
    file = base(roster=WITH_RECOVERY.then(RECOVERY, swap, w.remove(b"recovery")))
    vector("roster-self-replaced", ROSTER, "an owner replaces its key and removes itself in one record", file)
    vector("roster-nobody", ROSTER, "a removal names no member", changed(w.remove(b"nobody")))
    file = changed(w.replace_key(b"ci", CI, RECOVERY, SALT), members=(LAPTOP, RECOVERY))
    vector("roster-replace", ROSTER, "a replaced key is no passphrase's", replace(file, slots=lambda s: s + LOCK))


def page_layer() -> None:
    file = page(forged=lambda data: data.replace(b"made-up", b"changed"))
    vector("page-forged", PAGE, "sealed again under its own key, with another value", file)
    vector("page-key", PAGE, "the row has another key", page(listed_key=fixed("other key")))
    vector("page-padding", PAGE, "the padding is not zeros", page(plaintext=flip(-1)))
    vector("page-first", PAGE, "the row has another first name", page(first=b"other"))
    vector("page-counts", PAGE, "the row counts two entries", page(counts=(2, 0)))
    vector("page-name-twice", PAGE, "a name is repeated", paged([b"a", b"a"]))
    vector("page-overlap", PAGE, "a name belongs on the next page", paged([b"a", b"c"], [b"b"]))
    vector("entry-slash", PAGE, "a name ends with a slash", entry(name=b"token/"))
    vector("entry-control", PAGE, "a name holds U+009B", entry(name="to\u009bken".encode()))
    vector("entry-name-long", PAGE, "a name has 513 bytes", entry(name=b"n" * 513))
    vector("entry-status", PAGE, "a live entry is marked as removed", entry(status=1))
    vector("entry-heads", PAGE, "more heads than versions", entry(heads=2, status=2))
    vector("entry-extra", PAGE, "a byte follows the purged ids", entry(extra=b"\0"))
    vector("entry-id-twice", PAGE, "a kept version is also purged", entry(purged=[1]))
    vector("entry-id-order", PAGE, "pruned ids descend", entry(pruned=[3, 2]))
    vector("version-time", PAGE, "a time is past the year 9999", content(time=253402300800))
    vector("version-kind", PAGE, "the kind is 4", content(kind=4))
    vector("version-note", PAGE, "the note holds a surrogate", content(note=b"\xed\xa0\x80"))
    vector("version-tags", PAGE, "a tag is repeated", content(tags=[b"a", b"a"]))
    file = content(protection=w.kdf(SALT, passes=11), fields=[field(value=bytes(41))])
    vector("version-cost", PAGE, "a protected value asks for 11 passes", file)
    vector("version-no-fields", PAGE, "there is no field", content(fields=[]))
    vector("field-order", PAGE, "field names descend", content(fields=[field(b"b"), field(b"a")]))
    vector("field-colon", PAGE, "a field's name holds a colon", content(fields=[field(b"a:b")]))
    vector("field-flag", PAGE, "a flag is 2", content(fields=[field(literal=2)]))


LAYERS = (accepted, outer_layer, manifest_layer, roster_layer, page_layer)
