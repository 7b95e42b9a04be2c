import TestSupport
import VaultCrypto

@testable import VaultCore

/// Judges what each change of a work tree does to who has access. `Tests/Twin` judges what merges do to entries.
struct Oracle {
    /// Of all who have ever been members.
    var keys: [String: KeyPair] = [:]
    /// The records that gave back what each narrowing took.
    var widenings: [Narrowing: Set<String>] = [:]
    /// For each member, who changed or removed them, and the file that came of it.
    var revocations: [String: [(owner: String, file: Snapshot)]] = [:]
    /// The records that took the role of owner from each member.
    var demotions: [String: Set<String>] = [:]
    var departures: [Departure] = []

    /// `said` is what the command printed, with its refusals.
    mutating func judge(_ edit: Edit, by person: Person, to after: Snapshot, said: String) throws -> Ledger {
        let before: Ledger = person.ledger
        var ledger = before
        for name in edit.names { try require(after.writes(name, as: person.name), "\(person.name) wrote \(name)") }
        let old = before.file
        switch edit {
        case .addMember(let name, _, let rights), .setRights(let name, let rights):
            if rights.role != .owner { demotions[name, default: []].insert(after.pin) }
            try require(after.rights[name] == rights, "\(name) is not \(rights)")
            noteChange(of: name, in: &ledger, to: after)
        case .removeMember(let name):
            try require(after.rights[name] == nil, "\(name) is still a member")
            ledger.removedMembers.insert(name)
        default: break
        }
        if let name = edit.member { revocations[name, default: []].append((person.name, after)) }
        try requireNamed(gainingIn: after, over: old, said: said) { name, _ in name == edit.member }
        if !edit.isMerge {
            let named = if case .resolve = edit { old.conflicts } else { edit.names }
            let others = Set(old.items.keys).union(after.items.keys).subtracting(named)
            try require(others.allSatisfy { old[$0] == after[$0] }, "an entry changed that the command did not name")
        }
        ledger.file = after
        return ledger
    }
}

func require(_ isTrue: Bool, _ fault: @autoclosure () -> String) throws {
    guard isTrue else { throw TestFailure(fault()) }
}
