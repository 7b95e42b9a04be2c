import VaultCrypto
import VaultSystem

@testable import VaultCore

/// What commands do with a file once it has opened. Above all, a sound file must never lead to a damaged one.
extension Vault {
    /// The entries, or nil if some are damaged.
    func readEverything() throws -> [Entry]? {
        try attempt { try names() + names(prefix: "b/") + conflicts() }
        try attempt { try entry(EntryName("b/conflict")) }
        try attempt {
            try forEach { encoded in
                let again = try encoded.decoded().encoded()
                precondition(again.bytes == encoded.bytes, "an entry has one encoding")
            }
        }
        var entries: [Entry] = []
        guard try inspect(intact: { entries.append($0) }).isEmpty else { return nil }
        try require(try entryCount == entries.count { $0.status != .removed }, "the page table counts the entries")
        let exposure = Exposure(roster)
        for entry in entries {
            try require(try self.entry(entry.name) == entry, "what is listed is found")
            _ = (exposure.includes(entry), entry.versions.map(\.time.iso))
        }
        return entries
    }

    func editEverything(_ entries: [Entry]) throws {
        guard var draft = try? Draft(base: self, recipients: recipients, key: Forgery.keys[0], time: Forgery.time)
        else { return }
        let (added, value) = (try EntryName("b/added"), Content(value: [1]))
        for (index, name) in entries.prefix(6).map(\.name).enumerated() {
            try attempt { try draft.resolve(name, with: index % 2 == 0 ? .ours : .theirs) }
            try attempt { try draft.restore(name) }
            try attempt { try draft.transfer([(name, EntryName("moved/\(index)"))], moving: index % 2 == 0) }
            try attempt { try index % 3 == 0 ? draft.put(value, at: name) : draft.remove(name, purge: index % 3 == 1) }
        }
        try attempt { try draft.put(value, at: added) }
        guard let result = try Self.unlessRefused({ try draft.sealed() }) else { return }
        try require(try result.inspect().isEmpty, "an edit leaves a sound file")
        try require(try result.names() == draft.names(), "an edit keeps the other entries")
    }

    /// `areSound` says that every entry of both sides can be read.
    func merge(_ other: Vault, areSound: Bool, known: Recipients? = nil) throws {
        let merge = { try Merge(ours: self, theirs: other, keys: [Forgery.keys[0]], known: known, time: Forgery.time) }
        guard let merged = try areSound ? Self.unlessRefused(merge) : attempt(merge), areSound else { return }
        try merged.checkPagesTaken(from: other)
        try require(try merged.vault.inspect().isEmpty, "a merge leaves a sound file")
    }

    static func unlessRefused<Value>(_ body: () throws -> Value) throws -> Value? {
        do { return try body() } catch let error as VaultError {
            if case .damaged = error { throw error }
            return nil
        }
    }
}
