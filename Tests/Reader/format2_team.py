"""The vaults that the vectors of format 2 start from. `laptop` owns them, `dev` writes dev/, and `ci` reads prod/."""

from dataclasses import replace

import write_vault as w
from format1_vectors import CI, FOUNDED, LAPTOP, OUTSIDER, PASSPHRASE, RECOVERY, SALT
from read_vault import public_key
from vector_index import INTACT, Expected, files, row
from write_sections import Section, SectionedFile
from write_vault import READER, WRITER, Entry, File, Page, field, fixed, version

DEV, DBA = fixed("dev"), fixed("dba")
KEYS = {"laptop": LAPTOP, "dev": DEV, "ci": CI, "dba": DBA, "outsider": OUTSIDER}
VAULT_ID = FOUNDED.hashes[0]


def holding(*names: bytes) -> list[Page]:
    """Each value is made from its name, so that a test can tell where one came from."""
    return [Page([Entry(name, [version(fields=[field(value=b"value of " + name)])]) for name in names])]


def at(section: Section, roster: w.Roster, *readers: bytes) -> Section:
    """The section as sealed anew for the roster's last record."""
    return replace(section, epoch=roster.hashes[-1], readers=readers or section.readers)


# Two sections, for faults that need no third.
PAIR = FOUNDED.then(LAPTOP, w.add_with_grants(b"dev", public_key(DEV), WRITER, (b"dev/", WRITER)))
PAIR_ROOT = Section(b"", PAIR.hashes[-1], [LAPTOP], LAPTOP, holding(b"token"))
DEV_SECTION = Section(b"dev/", PAIR.hashes[-1], [LAPTOP, DEV], DEV, holding(b"dev/token"))
SMALL = SectionedFile(PAIR, [LAPTOP, DEV], DEV, [PAIR_ROOT, DEV_SECTION])

TEAM = PAIR.then(LAPTOP, w.add_with_grants(b"ci", public_key(CI), READER, (b"prod/", READER)))
ROOT = at(PAIR_ROOT, TEAM)
PROD = Section(b"prod/", TEAM.hashes[-1], [LAPTOP, CI], LAPTOP, holding(b"prod/token"))
BASE = SectionedFile(TEAM, [LAPTOP, DEV, CI], DEV, [ROOT, DEV_SECTION, PROD])

# `dba` reads prod/, and writes prod/db/ inside it. That touches the parent, and not the root.
DBA_GRANTS = (b"prod/", READER), (b"prod/db/", WRITER)
NESTING = TEAM.then(LAPTOP, w.add_with_grants(b"dba", public_key(DBA), WRITER, *DBA_GRANTS))
OUTER = at(PROD, NESTING, LAPTOP, CI, DBA)
INNER = Section(b"prod/db/", NESTING.hashes[-1], [LAPTOP, CI, DBA], DBA, holding(b"prod/db/password"))
NESTED = SectionedFile(NESTING, [LAPTOP, DEV, CI, DBA], DBA, [ROOT, DEV_SECTION, OUTER, INNER])

# A passphrase that reads dev/. It touches the root, which signs its slot.
LOCKING = PAIR.then(LAPTOP, w.add_with_grants(b"recovery", public_key(RECOVERY), READER, (b"dev/", READER), salt=SALT))
LOCK = w.passphrase_slot(PASSPHRASE, SALT, RECOVERY, VAULT_ID)
LOCKED_SECTIONS = [at(PAIR_ROOT, LOCKING), at(DEV_SECTION, LOCKING, LAPTOP, DEV, RECOVERY)]
LOCKED = SectionedFile(LOCKING, [LAPTOP, DEV, RECOVERY], DEV, LOCKED_SECTIONS, [LOCK])


def vector(name: str, about: str, file: SectionedFile | File | bytes, **results: Expected | list[str]) -> None:
    """`results` has, by member, either the refusal or the names that they read. `recovery` is the passphrase."""
    name = "format2-" + name
    files[name] = file if isinstance(file, bytes) else file.encoded()
    for member, result in results.items():
        credential = {"passphrase": PASSPHRASE} if member == "recovery" else {"key": w.key_text(KEYS[member], VAULT_ID)}
        if isinstance(result, list):
            row(name, INTACT, about, {"member": member, "reads": result} | credential)
        else:
            row(name, result, about, {"member": member} | credential)
