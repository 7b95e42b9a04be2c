import VaultCore

/// What an owner has said about the removed entries and earlier values that a member is about to gain.
package enum HistoryChoice: Sendable { case unsettled, share, erase }

/// A change would let a member read more than the current values, and nobody has agreed to that.
package struct OpensHistory: Error, Equatable, Sendable {
    package fileprivate(set) var removedEntries = 0
    package fileprivate(set) var earlierValues = 0
}

extension Transaction {
    /// Deals with the history that `access` reaches and `earlier` did not. An owner gets all of it unasked.
    mutating func open(to access: Access, beyond earlier: Access? = nil, history choice: HistoryChoice) throws {
        guard choice != .share, access.role != .owner, earlier?.readsAll(of: access) != true else { return }
        var history = OpensHistory()
        var names: [EntryName] = []
        try wholeVault()?.forEach(prefix: "") { encoded in
            let name = try encoded.name()
            guard access.role(in: name.text.utf8) != nil, earlier?.role(in: name.text.utf8) == nil,
                case let entry = try encoded.decoded(), case let count = entry.valueCount(lackingIn: entry.heads),
                count > 0
            else { return }
            guard choice != .erase || entry.status != .conflict else { throw VaultError.inConflict(name) }
            if entry.status == .removed { history.removedEntries += 1 } else { history.earlierValues += count }
            names.append(name)
        }
        guard choice == .erase || names.isEmpty else { throw history }
        for name in names { _ = try eraseHistory(of: name) }
    }
}
