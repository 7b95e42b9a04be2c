import VaultCrypto
import VaultSystem
import VaultText

@testable import VaultCore

extension FuzzTarget {
    /// Records that an owner adds to a roster with grants. The entries then move into whatever sections those give.
    static let grants = FuzzTarget(name: "grants", seeds: grantSeeds) { input in
        let records = Forgery.signed(GrantedTeam.records + input)
        guard let recipients = try attempt({ try GrantedTeam.recipients(records) }),
            try attempt({ try recipients.roster.checkSignatures(above: []) }) != nil,
            recipients.roster.member(Forgery.keys[0].publicKey)?.role == .owner
        else { return false }
        try requireOneEncoding(recipients.roster)
        let before = try GrantedTeam.vault.get()
        var draft = try Draft(base: before, recipients: before.recipients, key: Forgery.keys[0], time: Forgery.time)
        draft.adopt(recipients)
        guard let after = try Vault.unlessRefused({ try draft.sealed() }) else { return false }
        for key in Forgery.keys {
            guard let access = recipients.roster.member(key.publicKey)?.access else { continue }
            let view = try Vault(after.file, key: key)
            let allowed = try before.readEverything()?.filter { access.role(in: $0.name.text.utf8) != nil }
            try require(
                try view.readEverything()?.sorted { $0.name < $1.name } == allowed, "a key reads just its grants")
        }
        try GrantedTeam.forked.get().merge(after, areSound: true)
        return true
    }

    /// One section as a hostile member could write it, among sound ones.
    static let section = FuzzTarget(name: "section", seeds: sectionSeeds) { input in
        let honest = try GrantedTeam.vault.get()
        guard let forged = try attempt({ try ForgedSection(input, in: honest) }) else { return false }
        let file = try forged.file(in: honest)
        var isSound = true
        for key in Forgery.keys.prefix(3) {
            guard let vault = try attempt({ try Vault(SealedFile(file), key: key) }) else { return false }
            let entries = try vault.readEverything()
            isSound = isSound && entries != nil
            let signer = vault.roster.member(signingWith: forged.sealed.record.signer)
            for entry in entries ?? [] where try honest.entry(entry.name) != entry {
                try require(signer?.access.writes(entry.name.text.utf8) == true, "only its writers change an entry")
            }
            var trust = Trust(key: key.publicKey)
            trust.pins = [honest.id]
            trust.path = try KnownPath(encoded: KnownPath(honest, after: nil).encoded)
            try attempt { try trust.assess(vault) }
            guard key.publicKey == Forgery.keys[0].publicKey else {
                let own = try Vault(honest.file, key: key)
                try attempt { try Merge(ours: own, theirs: vault, keys: [key], time: Forgery.time) }
                continue
            }
            if let entries { try vault.editEverything(entries) }
            try honest.merge(vault, areSound: entries != nil)
        }
        return isSound
    }

    private static func grantSeeds() throws -> [Bytes] {
        let spare = Member(name: "spare", key: Forgery.keys[3].publicKey, access: try GrantedTeam.access("b/c/", "é/"))
        let changes: [[MemberChange]] = [
            [.add(spare)], [.remove(name: "b")], [.setAccess(name: "r2", Access(wholeVaultAs: .reader))],
            [.setAccess(name: "b", try GrantedTeam.access("r2/")), .add(spare), .remove(name: "r2")],
        ]
        return changes.map { Forgery.record($0) }
    }

    private static func sectionSeeds() throws -> [Bytes] {
        let entries = try Specimens.entries()
        let mark = ForgedSection.mark
        let unknownSlot: Bytes = [9, 0, 2, 1, 2]
        return [
            [0, 0, mark, mark, mark, mark] + entries[0].theirs,
            [1, 1, mark] + unknownSlot + [mark] + Bytes(repeating: 3, count: 16) + [mark, mark] + entries[1].theirs
                + [mark] + entries[2].theirs,
            [2, 2, mark, mark, mark, mark] + entries[3].theirs,
        ]
    }
}

/// An owner, a writer of `b/` and a writer of `r2/`, with `Specimens.entries`.
private enum GrantedTeam {
    static let records: Bytes =
        Specimens.founding
        + Forgery.record(
            ["b", "r2"].enumerated().compactMap { index, name in
                (try? access(name + "/")).map {
                    .add(Member(name: name, key: Forgery.keys[index + 1].publicKey, access: $0))
                }
            })

    static let vault = Result { try sealed(under: records) }
    /// Another owner's branch, on which someone lost a folder.
    static let forked = Result { try sealed(under: records + Forgery.record([.setAccess(name: "b", access("b/x/"))])) }

    static func access(_ folders: String...) throws -> Access {
        guard let access = Access(only: try folders.map { FolderGrant(try Folder($0), .writer) }) else {
            throw BrokenRule(description: "a seed's grants are valid")
        }
        return access
    }

    static func recipients(_ records: Bytes) throws -> Recipients {
        let roster = try records.withUnsafeBytes { try Roster($0) }
        return Recipients(roster: roster, locks: try roster.members.compactMap(\.salt).map(Forgery.lock))
    }

    private static func sealed(under records: Bytes) throws -> Vault {
        let whole = try Forgery.open(Specimens.file(roster: Specimens.founding))
        var draft = try Draft(base: whole, recipients: whole.recipients, key: Forgery.keys[0], time: Forgery.time)
        draft.adopt(try recipients(Forgery.signed(records)))
        return try draft.sealed()
    }
}
