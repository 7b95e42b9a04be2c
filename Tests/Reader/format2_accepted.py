"""The vectors of format 2 that a reader must accept."""

from dataclasses import replace

import write_vault as w
from format1_vectors import CI, FOUNDED, LAPTOP, OUTSIDER, PASSPHRASE, RECOVERY
from format2_team import (
    BASE,
    DBA,
    DEV,
    DEV_SECTION,
    INNER,
    LOCKED,
    LOCKING,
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
from read_vault import public_key
from write_sections import Section, SectionedFile
from write_vault import OWNER, READER, WRITER, Page, fixed

OF_DEV, OF_PROD, OF_PAIR = ["dev/token"], ["prod/token"], ["dev/token", "token"]
ALL = ["dev/token", "prod/token", "token"]


def contents() -> None:
    vector("good-plain", "the root, dev/ and prod/; dev signed the file", BASE, laptop=ALL, dev=OF_DEV, ci=OF_PROD)
    root = replace(ROOT, pages=holding(b"dev", b"prod", b"production/token"))
    outer = replace(OUTER, pages=holding(b"prod/db", b"prod/db0"))
    prod = ["prod/db", "prod/db/password", "prod/db0"]
    everything = ["dev", "dev/token", "prod", *prod, "production/token"]
    file = replace(NESTED, sections=[root, DEV_SECTION, outer, INNER])
    about = "prod/db/ inside prod/, with names on both sides of each folder"
    vector("good-nested", about, file, laptop=everything, ci=prod, dba=prod, dev=OF_DEV)
    file = replace(SMALL, sections=[PAIR_ROOT, replace(DEV_SECTION, pages=[Page([])])])
    vector("good-empty-section", "dev/ has one page without entries", file, laptop=["token"], dev=[])
    lineage = [fixed(f"copy {index}", 16) for index in range(64)]
    section = replace(DEV_SECTION, pages=holding(b"dev/a") + holding(b"dev/b"), lineage=lineage, revision=2**63 - 1)
    file = replace(SMALL, sections=[PAIR_ROOT, section])
    vector("good-limits", "two pages, 64 ids of lineage and the highest revision", file, dev=["dev/a", "dev/b"])


def slots() -> None:
    def with_unknown(slots: bytes) -> bytes:
        large = w.slot(3, fixed("post-quantum", 1120))
        return w.slot(0, b"") + slots[:83] + large + slots[83:] + w.slot(255, bytes(80))

    vector("good-passphrase", "a passphrase that reads only dev/", LOCKED, recovery=OF_DEV, laptop=OF_PAIR)
    file = replace(LOCKED, slots=with_unknown, sections=[replace(s, slots=with_unknown) for s in LOCKED.sections])
    about = "slots of unknown types, with 0, 80 and 1,120 bytes, in the file and in each section"
    vector("good-unknown-slots", about, file, laptop=OF_PAIR, dev=OF_DEV, recovery=OF_DEV)
    file = replace(SMALL, ephemeral=None, sections=[PAIR_ROOT, replace(DEV_SECTION, ephemeral=None)])
    vector("good-ephemeral-keys", "each slot has an ephemeral key of its own", file, laptop=OF_PAIR, dev=OF_DEV)


def only_the_root() -> None:
    def whole(roster: w.Roster, *members: bytes) -> SectionedFile:
        root = replace(at(PAIR_ROOT, roster, *members), pages=holding(b"dev/token", b"token"))
        return SectionedFile(roster, members, LAPTOP, [root])

    file = whole(PAIR.then(LAPTOP, w.remove(b"dev")), LAPTOP)
    vector("good-last-grant", "the last member with a grant is gone", file, laptop=OF_PAIR, dev=(4, "does not open"))
    file = whole(PAIR.then(LAPTOP, w.set_access(b"dev", OWNER)), LAPTOP, DEV)
    vector("good-made-owner", "the last grant gave way to the whole vault", file, dev=OF_PAIR)
    roster = FOUNDED.then(LAPTOP, w.add(b"dev", public_key(DEV), READER), w.set_access(b"dev", WRITER))
    vector("good-never-granted", "a change of type 6, and never a grant", whole(roster, LAPTOP, DEV), dev=OF_PAIR)
    many = [(b"%03d/" % index, READER) for index in range(255)]
    roster = PAIR.then(LAPTOP, w.add_with_grants(b"ci", public_key(CI), READER, *many, (b"dev/", READER)))
    file = whole(roster.then(LAPTOP, w.remove(b"ci"), w.remove(b"dev")), LAPTOP)
    vector("good-256-folders", "there were 256 folders once, one of them granted twice", file, laptop=OF_PAIR)


def epochs() -> None:
    joined = PAIR.then(LAPTOP, w.add(b"ci", public_key(CI), WRITER))
    roster = joined.then(LAPTOP, w.set_role(b"ci", OWNER)).then(LAPTOP, closes=[fixed("fork")])
    roster = roster.then(CI, w.set_access(b"dev", WRITER, (b"dev/", WRITER)))
    sections = [at(PAIR_ROOT, joined, LAPTOP, CI), at(DEV_SECTION, joined, LAPTOP, DEV, CI)]
    about = "a writer made owner, a closed fork and the same grant again touch nothing"
    vector("good-epoch-kept", about, SectionedFile(roster, [LAPTOP, DEV, CI], CI, sections), ci=OF_PAIR)

    roster = TEAM.then(LAPTOP, w.set_access(b"ci", WRITER, (b"prod/", WRITER)))
    file = replace(BASE, roster=roster, sections=[ROOT, DEV_SECTION, replace(at(PROD, roster), signer=CI)])
    vector("good-epoch-role", "a reader of prod/ made its writer touches only prod/", file, laptop=ALL)

    roster = PAIR.then(LAPTOP, w.add_with_grants(b"ci", public_key(CI), READER, (b"dev/", READER)), w.remove(b"ci"))
    file = replace(SMALL, roster=roster, sections=[PAIR_ROOT, at(DEV_SECTION, roster)])
    vector("good-epoch-undone", "one record adds a reader of dev/ and removes them", file, laptop=OF_PAIR)

    roster = PAIR.then(LAPTOP, w.set_access(b"dev", WRITER, (b"dev/", WRITER), (b"dev/db/", READER)))
    inner = Section(b"dev/db/", roster.hashes[-1], [LAPTOP, DEV], DEV)
    file = replace(SMALL, roster=roster, sections=[PAIR_ROOT, at(DEV_SECTION, roster), inner])
    about = "a new section touches its parent; a reader's grant takes nothing from a writer's above it"
    vector("good-epoch-parent", about, file, laptop=OF_PAIR, dev=OF_DEV)

    roster = roster.then(LAPTOP, w.set_access(b"dev", WRITER, (b"dev/", WRITER)))
    file = replace(SMALL, roster=roster, sections=[PAIR_ROOT, at(DEV_SECTION, roster)])
    vector("good-epoch-ended", "a section that ends touches its parent", file, laptop=OF_PAIR)

    narrow = FOUNDED.then(LAPTOP, w.add_with_grants(b"dba", public_key(DBA), WRITER, (b"prod/db/", WRITER)))
    roster = narrow.then(LAPTOP, w.set_access(b"dba", WRITER, (b"prod/", READER), (b"prod/db/", WRITER)))
    sections = [at(ROOT, roster), at(PROD, roster, LAPTOP, DBA), at(INNER, narrow, LAPTOP, DBA)]
    file = SectionedFile(roster, [LAPTOP, DBA], DBA, sections)
    vector("good-epoch-inner", "a new section does not touch one inside it", file, dba=["prod/db/password", *OF_PROD])


def passphrase_epochs() -> None:
    team = LOCKING.then(LAPTOP, w.add_with_grants(b"ci", public_key(CI), READER, (b"prod/", READER)))
    salt = fixed("new salt", 16)
    roster = team.then(LAPTOP, w.replace_key(b"recovery", RECOVERY, OUTSIDER, salt))
    sections = [at(ROOT, roster), at(DEV_SECTION, roster, LAPTOP, DEV, OUTSIDER), at(PROD, team)]
    lock = w.passphrase_slot(PASSPHRASE, salt, OUTSIDER, VAULT_ID)
    file = SectionedFile(roster, [LAPTOP, DEV, OUTSIDER, CI], LAPTOP, sections, [lock])
    about = "a replaced passphrase touches the root and what it reads"
    vector("good-epoch-replaced", about, file, laptop=ALL, recovery=OF_DEV)

    roster = LOCKING.then(LAPTOP, w.remove(b"recovery"))
    file = replace(SMALL, roster=roster, sections=[at(PAIR_ROOT, roster), at(DEV_SECTION, roster)])
    vector("good-epoch-unlocked", "a removed passphrase touches the root", file, laptop=OF_PAIR)


LAYERS = (contents, slots, only_the_root, epochs, passphrase_epochs)
