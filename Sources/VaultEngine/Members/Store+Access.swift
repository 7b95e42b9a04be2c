import VaultCore
import VaultText

/// Someone who can read an entry or a folder.
package struct Reader: Sendable {
    package let name: String
    package let role: Role
}

extension Store {
    /// Who can read all that `selector` names or, with `period`, could at some moment of it. `partly` read only some
    /// folder inside it.
    package func readers(of selector: EntrySelector, during period: ClosedRange<Timestamp>?) throws
        -> (all: [Reader], partly: [Member])
    {
        let prefix: String
        var isFolder = true
        switch selector {
        case .name(let text):
            prefix = try EntryName(text).text
            isFolder = false
        case .folder(let folder): prefix = folder
        case .topLevel: prefix = ""
        }
        try shared.vault.requireReading(prefix)
        let roster = shared.vault.roster
        let members = period.map(roster.members(during:)) ?? roster.members
        var all: [Reader] = []
        for member in members {
            guard let role = member.access.role(in: prefix.utf8) else { continue }
            // Someone whose access changed within the period counts once, with the most that they had.
            if let index = all.firstIndex(where: { $0.name.hasSameBytes(as: member.name) }) {
                all[index] = Reader(name: member.name, role: max(role, all[index].role))
            } else {
                all.append(Reader(name: member.name, role: role))
            }
        }
        let partly = members.filter { member in
            isFolder && !prefix.isEmpty && !all.contains { $0.name == member.name }
                && member.access.grants.contains { $0.folder.text.utf8.starts(with: prefix.utf8) }
        }
        return (all, partly)
    }
}
