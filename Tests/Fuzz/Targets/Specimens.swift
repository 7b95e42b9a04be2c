import VaultCrypto
import VaultSystem
import VaultText

@testable import VaultCore

/// Sound rosters and entries that between them use every part of the format.
enum Specimens {
    private static let salt = Bytes(repeating: 1, count: KDFParameters.saltSize)

    static let founding: Bytes = Forgery.signed(Forgery.record([.add(member("laptop", 0, .owner))]))

    private static let recipients: Bytes =
        founding + Forgery.record([.add(member("desktop", 1, .owner)), .add(member("ci", 2, .writer))])
        + Forgery.record([.add(Member(name: "spare", key: Forgery.keys[3].publicKey, role: .owner, salt: salt))])

    /// The last three fork from the second.
    static let rosters: [Bytes] = [
        founding, recipients, recipients + Forgery.record([.remove(name: "desktop")]),
        recipients + Forgery.record([.setRole(name: "ci", .reader)], by: 1)
            + Forgery.record([.remove(name: "ci")], closing: [.zero]),
        recipients + Forgery.record([newPassphrase], by: 3),
    ].map(Forgery.signed)

    // Not stored: LeakSanitizer does not see the pointers in an enum's payload.
    private static var newPassphrase: MemberChange {
        .replaceKey(
            name: "spare", key: Forgery.keys[4].publicKey, salt: salt.map { $0 + 1 },
            predecessor: Bytes(repeating: 9, count: SealedBox.size))
    }

    private static func member(_ name: String, _ key: Int, _ role: Role) -> Member {
        Member(name: name, key: Forgery.keys[key].publicKey, role: role)
    }

    /// Two copies of each entry, edited apart, in the order of their names.
    static func entries() throws -> [(ours: Bytes, theirs: Bytes)] {
        let login = Content(fields: [Field("value", [1, 2, 3]), Field("username", Bytes(text: "ci"))])
        var (noted, changed, protected) = (login, login, login)
        (noted.metadata.note, noted.metadata.owner, noted.metadata.tags) = ("a note", "ops", ["a", "é"])
        (noted.metadata.expires, noted.metadata.position) = (Forgery.time, 2)
        changed["value"] = Bytes(text: "other")
        protected.protection = KDFParameters(salt: salt, cost: .interactive)
        let set = Content(kind: .r2, fields: Kind.r2.requiredFields.map { Field($0, [0x31], isLiteral: true) })
        let base = version(1, login)
        let (left, right) = (version(2, noted, after: [1]), version(3, changed, after: [1]))
        let removal = version(4, nil, after: [1])
        return try [
            (entry("a", [base, left]), entry("a", [base, right])),
            (entry("b/conflict", [base, right, removal], heads: 2), entry("b/conflict", [base, left])),
            (entry("b/purged", [removal], purged: [1]), entry("b/purged", [base, right])),
            (entry("r2/é", [version(5, set, after: [1])], pruned: [1]), entry("r2/é", [version(6, protected)])),
        ]
    }

    static let pages: [Forgery.SealedPage] = {
        let ours = ((try? entries()) ?? []).map(\.ours)
        return [ours.prefix(2), ours.dropFirst(2)].map { Forgery.SealedPage(entries: Array($0)) }
    }()

    static func file(roster: Bytes) throws -> Bytes {
        try Forgery.file(records: roster, table: Forgery.table(of: pages), pages: pages)
    }

    private static func id(_ number: UInt64) -> VersionID { VersionID(high: 0, low: number) }

    private static func version(_ number: UInt64, _ content: Content?, after parents: [UInt64] = []) -> Version {
        Version(
            id: id(number), depth: parents.count + 1, time: Forgery.time, author: "ci", parents: parents.map(id),
            content: content)
    }

    private static func entry(
        _ name: String, _ versions: [Version], heads: Int = 1, pruned: [UInt64] = [], purged: [UInt64] = []
    ) throws -> Bytes {
        let entry = Entry(
            name: try EntryName(name), versions: versions, headCount: heads, pruned: pruned.map(id),
            purged: purged.map(id))
        return Bytes(try entry.encoded().bytes)
    }
}
