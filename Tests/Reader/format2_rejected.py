"""The vectors of format 2 that a reader must reject. Where a member cannot see the fault, their row accepts."""

import re
from dataclasses import replace

import write_vault as w
from format1_vectors import CI, FOUNDED, LAPTOP, OUTSIDER, SALT
from format2_accepted import OF_DEV, OF_PAIR, OF_PROD
from format2_team import (
    BASE,
    DBA,
    DEV,
    DEV_SECTION,
    INNER,
    LOCK,
    LOCKED,
    NESTED,
    OUTER,
    PAIR,
    PAIR_ROOT,
    PROD,
    ROOT,
    SMALL,
    TEAM,
    VAULT_ID,
    at,
    holding,
    vector,
)
from read_vault import MIB, public_key
from vector_index import HEADER, MANIFEST, PAGE, ROSTER, SIGNER, SIZE, SLOTS, Expected
from write_sections import Section, SectionedFile, section_key
from write_vault import OWNER, READER, WRITER, Entry, File, Page, field, fixed, flip, version

SECTION, SIGNATURE = (5, "one of its sections"), (5, "signature")
LINE_ENDS, WRONG_KEY = (5, "line ends"), (4, "does not open")
OTHER_ID = fixed("other vault")


def both(expected: Expected) -> dict[str, Expected]:
    return {"laptop": expected, "dev": expected}


def small(**changes: object) -> SectionedFile:
    return replace(SMALL, **changes)


def with_root(**changes: object) -> SectionedFile:
    """The root is closed to `dev`, so their row shows whether a fault can be seen from outside."""
    return small(sections=[replace(PAIR_ROOT, **changes), DEV_SECTION])


def with_dev(**changes: object) -> SectionedFile:
    return small(sections=[PAIR_ROOT, replace(DEV_SECTION, **changes)])


def with_prod(**changes: object) -> SectionedFile:
    return replace(BASE, sections=[ROOT, DEV_SECTION, replace(PROD, **changes)])


def only_root(roster: w.Roster) -> SectionedFile:
    return SectionedFile(roster, [LAPTOP], LAPTOP, [at(PAIR_ROOT, roster)])


def outer_layer() -> None:
    plain = only_root(PAIR.then(LAPTOP, w.remove(b"dev")))
    good = plain.encoded()

    def fault(name: str, expected: Expected, about: str, **changes: object) -> None:
        vector(name, about, replace(plain, **changes), laptop=expected)

    vector("file-to-lf", "CRLF became LF", good.replace(b"\r\n", b"\n"), laptop=LINE_ENDS)
    vector("file-to-crlf", "each lone LF became CRLF", re.sub(rb"(?<!\r)\n", b"\r\n", good), laptop=LINE_ENDS)
    vector("file-all-to-crlf", "every LF became CRLF", good.replace(b"\n", b"\r\n"), laptop=LINE_ENDS)
    fault("file-magic", HEADER, "the magic's eleventh byte is wrong", magic=flip(10)(plain.magic))
    vector("file-short", "the last byte is missing", good[:-1], laptop=SIZE)
    vector("file-long", "a byte follows the sections", good + b"\0", laptop=SIZE)
    vector("file-checksum", "a bit of the commitment's last byte is flipped", flip(91)(good), laptop=HEADER)
    fault("slots-commitment", SLOTS, "the commitment is another key's", commitment=fixed("commitment"))
    fault("slots-nonce", WRONG_KEY, "the slot is a box of format 1", nonce_commitment=b"")
    fault("slots-overrun", SLOTS, "a slot of unknown type runs past the end", slots=lambda s: s + b"\3\0\2\0")
    fault("slots-length", SLOTS, "a slot of type 1 has 81 bytes", slots=lambda s: w.slot(1, s[3:] + b"\0"))
    fault("slots-extra", SLOTS, "one more slot than members", recipients=[LAPTOP, OUTSIDER])
    file = small(recipients=[LAPTOP, OUTSIDER])
    vector("slots-outsider", "the key has a slot and is no member's", file, outsider=SLOTS)
    file = replace(LOCKED, slots=lambda slots: LOCK + w.slot(3, b"") + slots.removesuffix(LOCK))
    vector("slots-order", "the passphrase's slot comes first, then one of unknown type", file, laptop=SLOTS)
    vector("slots-salt", "a slot's salt is not the member's", replace(LOCKED, locks=[flip(3)(LOCK)]), laptop=SLOTS)
    fault("manifest-revision-0", MANIFEST, "the revision is 0", revision=0)
    fault("manifest-padding", MANIFEST, "the padding is not zeros", manifest=flip(-1))
    fault("manifest-sizes", MANIFEST, "the records leave a byte of the sections out", after_sections=b"\0")
    fault("manifest-no-sections", MANIFEST, "there is no section", sections=[])
    fault("manifest-signature", SIGNATURE, "a bit of the signature is flipped", signature=flip(0))
    fault("manifest-context", SIGNATURE, "it is signed as a file of format 1", signed_as=b"vault1 file")
    fault("manifest-signer-removed", SIGNER, "a removed writer signed the file", signer=DEV)
    vector("manifest-signer-reader", "a reader of prod/ signed the file", replace(BASE, signer=CI), **both(SIGNER))
    fault("roster-id", ROSTER, "the vault id is not the first record's hash", vault_id=OTHER_ID)


def roster_layer() -> None:
    def passing(name: str, about: str, *changes: bytes) -> None:
        """The member is removed again, so that no section depends on how the fault is read."""
        vector(f"roster-{name}", about, only_root(FOUNDED.then(LAPTOP, *changes, w.remove(b"dev"))), laptop=ROSTER)

    def joining(role: int, *only: w.Grant) -> bytes:
        return w.add_with_grants(b"dev", public_key(DEV), role, *only)

    reading = joining(READER, (b"dev/", READER))
    passing("no-grant", "a change of type 5 has no grant", joining(READER))
    passing("grant-role-0", "a grant's role is 0", joining(READER, (b"a/", 0), (b"b/", READER)))
    passing("grant-role-3", "a grant's role is owner", joining(OWNER, (b"dev/", OWNER)))
    folders = {
        "open": (b"dev", "does not end in a slash"),
        "slash": (b"/", "is a slash alone"),
        "empty": (b"", "is empty"),
        "leading": (b"/dev/", "starts with a slash"),
        "doubled": (b"dev//", "ends in two slashes"),
        "control": (b"d\x1bev/", "holds a control character"),
        "long": (b"d" * 512 + b"/", "has 513 bytes"),
    }
    for name, (folder, about) in folders.items():
        passing(f"folder-{name}", f"a folder {about}", joining(READER, (folder, READER)))
    passing("folder-order", "folders descend", joining(READER, (b"b/", READER), (b"a/", READER)))
    passing("folder-twice", "a folder is granted twice", joining(WRITER, (b"a/", READER), (b"a/", WRITER)))
    passing("role-high", "a writer has only a reader's grant", joining(WRITER, (b"dev/", READER)))
    passing("role-low", "a reader has a writer's grant", reading, w.set_access(b"dev", READER, (b"dev/", WRITER)))
    passing("role-owner", "an owner has a grant", reading, w.set_access(b"dev", OWNER, (b"dev/", WRITER)))
    passing("role-4", "a change of type 6 gives the role 4", reading, w.set_access(b"dev", 4))
    passing("set-role", "a change of type 3 names a member with grants", reading, w.set_role(b"dev", READER))
    passing("access-nobody", "a change of type 6 names no member", reading, w.set_access(b"nobody", READER))
    passing("access-self", "a change of type 6 names its signer", reading, w.set_access(b"laptop", OWNER))
    passing("type-7", "a change has type 7", reading, b"\7" + w.set_access(b"dev", READER)[1:])
    passing("name-twice", "type 5 adds a name in use", w.add(b"dev", public_key(CI), READER), reading)
    half = public_key(LAPTOP)[:32] + public_key(DEV)[32:]
    passing("key-twice", "type 5 adds half of a key in use", w.add_with_grants(b"dev", half, READER, (b"a/", READER)))
    many = w.add_with_grants(b"ci", public_key(CI), READER, *[(b"%03d/" % index, READER) for index in range(256)])
    passing("257-folders", "two members have 257 folders, within one record", reading, many, w.remove(b"ci"))

    vector("roster-of-format-1", "format 2, and no change of type 5 or 6", only_root(FOUNDED), laptop=ROSTER)
    file = File(PAIR.then(LAPTOP, w.remove(b"dev")), [LAPTOP], LAPTOP)
    vector("roster-type-5-in-format-1", "format 1, and a change of type 5", file, laptop=ROSTER)
    roster = FOUNDED.then(LAPTOP, w.add(b"dev", public_key(DEV), READER), w.set_access(b"dev", WRITER))
    file = File(roster, [LAPTOP, DEV], LAPTOP)
    vector("roster-type-6-in-format-1", "format 1, and a change of type 6", file, laptop=ROSTER)


def records_layer() -> None:
    def fault(name: str, expected: Expected, about: str, **changes: object) -> None:
        vector(f"record-{name}", about, with_root(**changes), **both(expected))

    file = small(sections=[DEV_SECTION, PAIR_ROOT])
    vector("record-order", "the root comes last", file, **both(MANIFEST))
    file = small(sections=[PAIR_ROOT, DEV_SECTION, DEV_SECTION])
    vector("record-twice", "dev/ is there twice", file, **both(MANIFEST))
    file = small(sections=[PAIR_ROOT, DEV_SECTION, replace(DEV_SECTION, folder=b"dev/db/", pages=[Page([])])])
    vector("record-ungranted", "a section has a folder that nobody was granted", file, **both(MANIFEST))
    fault("revision-0", MANIFEST, "a section's revision is 0", revision=0)
    fault("revision-huge", MANIFEST, "a section's revision is 2^63", revision=2**63)
    fault("time", MANIFEST, "a section's time is past the year 9999", time=253402300800)
    fault("lineage", MANIFEST, "a lineage has 65 ids", lineage=[fixed(f"copy {index}", 16) for index in range(65)])
    fault("table-size", MANIFEST, "a record claims a table of over 256 MiB", table_size=256 * MIB + 1)
    fault("pages-size", MANIFEST, "a record claims 2^63 - 1 bytes of pages", pages_size=2**63 - 1)
    fault("pages-hash", SECTION, "the signed hash is not that of the pages", pages_hash=fixed("hash"))
    fault("signer-outsider", SIGNER, "someone who is no member signed the root", signer=OUTSIDER)
    fault("slots-extra", SECTION, "the root has a slot for someone who does not read it", readers=[LAPTOP, DEV])
    vector("record-slots-few", "dev/ has no slot for the owner", with_dev(readers=[DEV]), **both(SECTION))
    file = replace(BASE, sections=[ROOT, at(DEV_SECTION, TEAM), PROD])
    vector("record-epoch-late", "dev/ has the epoch of a record that does not touch it", file, **both(SECTION))
    vector("record-signer-reader", "a reader of prod/ signed it", with_prod(signer=CI), ci=SIGNER, **both(SIGNER))
    file = replace(NESTED, sections=[ROOT, DEV_SECTION, replace(OUTER, signer=DBA), INNER])
    vector("record-signer-inner", "the writer of prod/db/, who only reads prod/, signed prod/", file, **both(SIGNER))
    root, dev = LOCKED.sections
    file = replace(LOCKED, sections=[replace(root, signed_locks=b""), dev])
    vector("record-no-locks", "the root's signature leaves out the passphrase's slot", file, **both(SECTION))
    file = replace(LOCKED, sections=[root, replace(dev, signed_locks=LOCK[3:])])
    vector("record-locks", "the signature of dev/ takes in the passphrase's slot", file, **both(SECTION))


def section_layer() -> None:
    def outside(name: str, about: str, slots: w.Edit) -> None:
        vector(f"section-{name}", about, with_root(slots=slots), **both(SECTION))

    def inside(name: str, about: str, expected: Expected = SECTION, **changes: object) -> None:
        vector(f"section-{name}", about, with_root(**changes), laptop=expected, dev=OF_DEV)

    outside("slots-lock", "a section has a slot of type 2", lambda slots: slots + LOCK)
    outside("slots-overrun", "a byte follows a section's slots", lambda slots: slots + b"\3")
    outside("slots-length", "a section's slot of type 1 has 81 bytes", lambda slots: w.slot(1, slots[3:] + b"\0"))
    inside("slots-misdirected", "the root's slot is sealed to dev in place of the owner", readers=[DEV])
    inside("slots-nonce", "a slot's nonce has another commitment", nonce_commitment=fixed("commitment"))
    inside("commitment", "the commitment is another key's", commitment=fixed("commitment"))
    inside("table-vault", "the table is sealed for another vault", table_context=OTHER_ID + PAIR_ROOT.epoch)
    inside("table-epoch", "the table is sealed for an earlier epoch", table_context=VAULT_ID + FOUNDED.hashes[0])
    inside("table-folder", "the table is sealed for another folder", table_context=VAULT_ID + PAIR_ROOT.epoch + b"dev/")
    inside("table-padding", "the table's padding is not zeros", table=flip(-1))
    inside("table-padding-long", "the table has too much padding", table=lambda data: data + bytes(4096))
    inside("table-no-pages", "a section has no page", pages=[])
    inside("table-sizes", "the rows leave a byte of the pages out", after_pages=b"\0")
    inside("table-order", "first names descend", pages=holding(b"b") + holding(b"a"))
    forged = Page(forged=lambda data: data.replace(b"made-up", b"changed"))
    inside("page-hash", "a page does not have the hash in its row", PAGE, pages=[forged])
    inside("page-counts", "a row counts two entries", PAGE, pages=[Page(counts=(2, 0))])
    pages = holding(b"a", b"dev/x", b"z")
    inside("name-in-root", "the root holds a name of dev/, between two of its own", PAGE, pages=pages)
    outer = replace(OUTER, pages=holding(b"prod/a", b"prod/db/x", b"prod/z"))
    file = replace(NESTED, sections=[ROOT, DEV_SECTION, outer, INNER])
    vector("section-name-in-parent", "prod/ holds a name of prod/db/", file, laptop=PAGE, ci=PAGE, dev=OF_DEV)


def by_the_dev_writer() -> None:
    """`dev` signs each of these files, and makes them with no key but their own."""

    def seen_by_all(name: str, about: str, file: SectionedFile, expected: Expected = SECTION) -> None:
        vector(f"dev-{name}", about, file, ci=expected, **both(expected))

    page = Page([Entry(b"prod/token", [version(fields=[field(value=b"planted")])])])
    planted = {"pages": [page], "key": fixed("dev's choice"), "page_seed": fixed("dev's choice")}
    file = with_prod(altered=flip(-1))
    vector("dev-alters-page", "a bit of a page of prod/ is flipped", file, laptop=PAGE, ci=PAGE, dev=SECTION)
    seen_by_all("alters-table", "a bit of the table of prod/ is flipped", with_prod(altered=flip(200)))
    seen_by_all("alters-slot", "a bit of the owner's slot of prod/ is flipped", with_prod(altered=flip(40)))
    file = with_prod(lineage=[fixed("copy", 16)], altered=flip(166))
    seen_by_all("alters-lineage", "a bit of the lineage of prod/ is flipped", file)
    seen_by_all("alters-revision", "prod/ is given a higher revision", with_prod(revision=9, signature_of=PROD))
    seen_by_all("replaces", "prod/ is made anew, and keeps the old signature", with_prod(**planted, signature_of=PROD))
    seen_by_all("re-signs", "prod/ is unchanged, and signed by dev", with_prod(signer=DEV), SIGNER)
    seen_by_all("rewrites", "prod/ is made anew, and signed by dev", with_prod(**planted, signer=DEV), SIGNER)
    seen_by_all("drops", "prod/ is left out", replace(BASE, sections=[ROOT, DEV_SECTION]), MANIFEST)
    swapped = [ROOT, replace(PROD, record_of=DEV_SECTION), replace(DEV_SECTION, record_of=PROD)]
    seen_by_all("swaps", "the bytes of dev/ and prod/ change places", replace(BASE, sections=swapped))

    seen_by_all("other-vault", "prod/ was signed for another vault", with_prod(signed_id=OTHER_ID))
    staging = replace(PROD, folder=b"test/", pages=[Page([])])
    file = replace(BASE, sections=[ROOT, DEV_SECTION, relabelled(staging, folder=b"prod/")])
    seen_by_all("other-folder", "prod/ was made and signed as test/, in the same epoch", file)
    later = TEAM.then(LAPTOP, w.add_with_grants(b"dba", public_key(DBA), READER, (b"prod/", READER)))
    later = later.then(LAPTOP, w.remove(b"dba"))
    seen_by_all("earlier-epoch", "prod/ is from before a reader came and went", replace(BASE, roster=later))
    file = replace(BASE, roster=later, sections=[ROOT, DEV_SECTION, relabelled(PROD, epoch=later.hashes[-1])])
    seen_by_all("relabels-epoch", "prod/ is from an earlier epoch, and its record claims this one", file)

    tombstone = Entry(b"prod/token", [version(kind=0)], status=1)
    intruders = {
        "name": ("a name of prod/", holding(b"dev/token", b"prod/token")),
        "tombstone": ("a tombstone of prod/", [Page([Entry(b"dev/token"), tombstone])]),
        "root-name": ("the name dev, which is the root's", holding(b"dev", b"dev/token")),
    }
    for name, (about, pages) in intruders.items():
        file = replace(BASE, sections=[ROOT, replace(DEV_SECTION, pages=pages), PROD])
        vector(f"dev-plants-{name}", f"dev/ holds {about}", file, ci=OF_PROD, **both(PAGE))

    wider = w.set_access(b"dev", WRITER, (b"dev/", WRITER), (b"prod/", WRITER))
    rosters = {
        "widens": ("dev signs a record that grants them prod/", TEAM.then(DEV, wider)),
        "widens-forged": ("such a record claims the owner's signature", TEAM.then(LAPTOP, wider, signature=flip(0))),
    }
    for name, (about, roster) in rosters.items():
        prod = replace(at(PROD, roster, LAPTOP, DEV, CI), **planted, signer=DEV)
        seen_by_all(name, about, replace(BASE, roster=roster, sections=[ROOT, DEV_SECTION, prod]), ROSTER)

    spoiled = {
        "spoils-passphrase": ("another seed", w.passphrase_slot("of dev's choosing", SALT, DEV, VAULT_ID)),
        "spoils-cost": ("another cost", w.slot(2, w.kdf(SALT, passes=3) + LOCK[27:])),
    }
    for name, (about, lock) in spoiled.items():
        file = replace(LOCKED, slots=lambda slots, lock=lock: slots.replace(LOCK, lock))
        about = f"the passphrase's slot has the same salt and {about}"
        vector(f"dev-{name}", about, file, recovery=(4, "wrong passphrase"), **both(SECTION))


def relabelled(section: Section, **claims: bytes) -> Section:
    """The section's bytes and signature, under a record that claims something else."""
    context, key = VAULT_ID + section.epoch + section.folder, section_key(section.folder)
    return replace(section, **claims, table_context=context, key=key, page_seed=key, signature_of=section)


def slot_limits() -> None:
    def filled_to(size: int) -> w.Edit:
        def fill(slots: bytes) -> bytes:
            slots += w.slot(3, bytes(65535)) * 31
            return slots + w.slot(3, bytes(size - len(slots) - 3))

        return fill

    full, over = filled_to(2 * MIB), filled_to(2 * MIB + 1)
    file = replace(with_root(slots=full), slots=full)
    vector("good-slots-full", "the file's slots take 2 MiB, as do the root's", file, laptop=OF_PAIR)
    vector("slots-size", "the file's slots take a byte over 2 MiB", small(slots=over), laptop=(5, "damaged"))
    vector("record-slots-size", "the root's slots take a byte over 2 MiB", with_root(slots=over), **both(MANIFEST))


LAYERS = (outer_layer, roster_layer, records_layer, section_layer, by_the_dev_writer)
