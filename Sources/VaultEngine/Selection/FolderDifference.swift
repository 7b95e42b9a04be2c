import VaultCore
import VaultText

/// How one name fares in two folders.
package struct FolderDifference: Sendable {
    package enum Status: String, Sendable {
        case onlyLeft = "only-left"
        case onlyRight = "only-right"
        case same, different
    }

    /// What follows the folder's prefix.
    package let name: String
    package let status: Status
}

extension EntryStore {
    /// Compares kinds and fields, not notes or tags, in byte order of the names.
    package func compare(_ left: EntrySelector, with right: EntrySelector) throws -> [FolderDifference] {
        let lefts = try namesByRest(in: left)
        let rights = try namesByRest(in: right)
        return try Set(lefts.keys).union(rights.keys).sorted { $0.precedesInBytes($1) }.map { rest in
            guard let leftName = lefts[rest] else { return FolderDifference(name: rest, status: .onlyRight) }
            guard let rightName = rights[rest] else { return FolderDifference(name: rest, status: .onlyLeft) }
            let contents = try [content(leftName), content(rightName)]
            let isSame = contents[0].kind == contents[1].kind && contents[0].fields == contents[1].fields
            return FolderDifference(name: rest, status: isSame ? .same : .different)
        }
    }

    private func namesByRest(in folder: EntrySelector) throws -> [String: EntryName] {
        let prefix = if case .folder(let prefix) = folder { prefix } else { "" }
        return try select(folder).reduce(into: [:]) { names, found in
            if let rest = found.entry.name.part(after: prefix) { names[rest] = found.entry.name }
        }
    }
}
