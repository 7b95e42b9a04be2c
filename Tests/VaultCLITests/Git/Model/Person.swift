import TestSupport
import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// Somebody's machine, with a clone. Branches are kept here and HEAD stays detached, which saves asking git for ids.
final class Person {
    let name: String
    let key: KeyPair
    let hasDriver: Bool
    let box: Sandbox
    lazy var head: Commit = Self.beforeFirstCheckout()
    lazy var otherBranch: Commit = Self.beforeFirstCheckout()
    var stash: Commit?
    /// The work tree.
    lazy var ledger: Ledger = Self.beforeFirstCheckout()
    /// Commits to which they have fast-forwarded. A local branch keeps each.
    var pulled: [Commit] = []
    /// Removals that they have pulled, or that were in HEAD's history when they wrote.
    var knownRemovals: Set<String> = []
    var knownNarrowings: Set<Narrowing> = []
    /// Those that they set aside with `vault trust`, against its warning.
    var waivedRemovals: Set<String> = []
    var waivedNarrowings: Set<Narrowing> = []

    /// All clones share the objects of `first`, so that a pull is a merge and needs no fetch.
    init(_ name: String, key: KeyPair, hasDriver: Bool, seed: Int, beside first: Person?) throws {
        self.name = name
        self.key = key
        self.hasDriver = hasDriver
        box = try Sandbox()
        let common = first?.box ?? box
        box.variables.merge([
            "VAULT_KEY": key.text(), "USER": name, "VAULT_PROTECT_PASSPHRASE": "made-up", "GIT_EDITOR": "true",
            "MODEL_SEED": "\(seed)", "MODEL_COUNTER": common.root + "/counter", "SWIFT_DETERMINISTIC_HASHING": "1",
            "GIT_OBJECT_DIRECTORY": common.work + "/.git/objects",
        ]) { _, new in new }
        try box.write(
            box.home + "/.gitconfig",
            """
            [core]
            fsync = none
            looseCompression = 0
            [maintenance]
            auto = false
            [merge]
            stat = false
            [vault]
            setup = \(hasDriver)

            """)
        try box.shell("ln -sf '\(Self.program)' ../bin/vault; git init -q --template=").succeed()
    }

    private static func beforeFirstCheckout<Value>() -> Value { preconditionFailure("nothing is checked out") }

    private static let program: String =
        Variables.process["VAULT_MODEL_PROGRAM"] ?? Project.root + "/.build/debug/SeededVault"

    var headID: String { get throws { try box.text(".git/HEAD").trimmed } }

    /// The pin of the newest members that the machine remembers.
    var knownPin: String {
        get throws {
            let folder = box.home + "/.local/state/vault/vaults/"
            return try KnownVault(encoded: box.read(folder + ledger.file.id)).head.hex
        }
    }

    func hasGitFile(_ name: String) -> Bool { Path.exists(box.path(".git/" + name)) }
}
