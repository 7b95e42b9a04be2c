import VaultCore

/// The folders that an export lists apart from its items: Bitwarden's `folders` and `collections`, and Enpass's.
struct FolderList {
    static let keys = ["folders", "collections"]

    private var folders: [String: (name: String, parent: String?)] = [:]

    init() {}

    init(in root: JSONObject) throws {
        for list in Self.keys.compactMap({ root[$0] }) {
            for (_, element) in list.children {
                let folder = JSONObject(element)
                guard let id = folder.text("id") ?? folder.text("uuid"),
                    let name = folder.text("name") ?? folder.text("title")
                else { continue }
                try checked(line: element.line, Limit.entries.check(folders.count + 1))
                folders[id] = (name.asLabel, folder.text("parent_uuid"))
            }
        }
    }

    /// Parents can form a cycle, so the walk stops at the limit of nesting.
    func path(of id: String) -> String? {
        guard let leaf = folders[id] else { return nil }
        let lineage = sequence(first: leaf) { $0.parent.flatMap { folders[$0] } }.prefix(Limit.nesting.maximum)
        return lineage.reversed().map(\.name).joined(separator: "/")
    }
}
