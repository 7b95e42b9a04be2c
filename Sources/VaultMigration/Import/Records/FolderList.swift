import VaultCore

/// The folders that an export lists apart from its items: Bitwarden's `folders` and `collections`, say.
struct FolderList {
    static let keys = ["folders", "collections", "groups", "projects"]

    private var folders: [String: (name: String, parent: String?)] = [:]

    /// Whether `value` lists folders and nothing else. Some exports put the items inside them.
    static func holdsOnlyFolders(_ value: JSONValue) -> Bool {
        value.shape == .array
            && value.children.allSatisfy { _, folder in
                !folder.children.contains { $0.value.children.contains { $0.value.shape == .object } }
            }
    }

    mutating func add(list: JSONValue) throws {
        for (_, element) in list.children {
            let folder = JSONObject(element)
            guard let id = folder.text("id") ?? folder.text("uuid"),
                let name = folder.text("name") ?? folder.text("title")
            else { continue }
            try add(id: id, name: name, parent: folder.text("parent_uuid"), line: element.line)
        }
    }

    mutating func add(id: String, name: String, parent: String?, line: Int) throws {
        try checked(line: line, Limit.entries.check(folders.count + 1))
        folders[id] = (name.asLabel, parent)
    }

    /// Parents can form a cycle, so the walk stops at the limit of nesting.
    func path(of id: String) -> String? {
        guard let leaf = folders[id] else { return nil }
        let lineage = sequence(first: leaf) { $0.parent.flatMap { folders[$0] } }.prefix(Limit.nesting.maximum)
        return lineage.reversed().map(\.name).joined(separator: "/")
    }
}
