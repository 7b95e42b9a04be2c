import VaultCore
import VaultText

/// The lists of items in a JSON or YAML export.
struct JSONRecords {
    private struct List {
        let items: [JSONValue]
        let map: ColumnMap
        let line: Int
        /// The name of the vault that holds it, where an export has several.
        var folder: String?
    }

    /// What exports say about themselves, beside their items. Folded.
    private static let envelopeKeys: Set<String> = [
        "encrypted", "version", "userid", "sharedfolders", "customicons", "exportedat", "exportdate", "count",
        "total", "schemaversion", "appversioncode", "appversionname", "apporigin", "updatedat", "dntmeexport",
    ]
    private static let mostHeaders = 4096

    private var lists: [List] = []
    private var folders = FolderList()
    /// Members at the top that are neither items nor envelope, for the caller to flatten.
    private(set) var rest: [(key: String, value: JSONValue)] = []

    /// A list at the top has no other reading, so one without secrets is refused.
    init(list: JSONValue, choices: [ColumnChoice]) throws {
        guard list.children.allSatisfy({ $0.value.shape == .object }) else {
            throw list.error(.expected("a list of objects, or an object of names and values"))
        }
        guard let found = try Self.list(of: list, choices: choices) else {
            throw list.error(choices.isEmpty ? .noColumn(for: "password") : .noSuchColumn(choices.map(\.header)))
        }
        lists = [found]
    }

    /// Nil for an object that is not an export, such as a program's settings.
    init?(_ root: JSONObject, choices: [ColumnChoice]) throws {
        if root.has(anyOf: "type", "category", "attributes"),
            let item = try Self.list(of: [root.value], line: root.value.line, choices: choices), item.map.isKnownExport,
            item.map.has(.title)
        {
            lists = [item]
            return
        }
        for (key, value) in root.members {
            let count = lists.count
            for path in Exporter.itemPaths where path[0] == key {
                try collect(at: path.dropFirst(), in: value, folder: nil, choices: choices)
            }
            if lists.count > count || Self.isEnvelope(key, value) { continue }
            if let list = try Self.list(of: value, choices: choices), list.map.namesItems {
                lists.append(list)
            } else {
                rest.append((key, value))
            }
        }
        if root["items"]?.isEmpty == true, root["encrypted"] != nil { throw root.value.error(.nothingFound("items")) }
        if lists.contains(where: { $0.map.isKnownExport || $0.map.has(.folderId) }) { try takeFoldersFromRest() }
        let hasKnownLayout = lists.contains { $0.map.isKnownExport || $0.map.isChosenByUser }
        let isAllLists = rest.allSatisfy { $0.value.shape == .array }
        guard hasKnownLayout || (isAllLists && lists.contains { $0.map.has(.title) }) else { return nil }
        try takeItemsFromRest()
    }

    /// Beside logins, a list of titled objects holds notes or cards. Each is one entry, not one for each of its keys.
    private mutating func takeItemsFromRest() throws {
        let members = rest
        rest = try members.filter { key, value in
            guard !FolderList.keys.contains(key), let items = try Self.items(of: value),
                var map = try Self.map(of: items, choices: []), map.has(.title)
            else { return true }
            map.takeTextAsNote()
            lists.append(List(items: items, map: map, line: value.line))
            return false
        }
    }

    func read(into batch: inout Batch) throws {
        var leftOut = Set<String>()
        for list in lists {
            try list.map.check(line: list.line, warnings: &batch.warnings)
            for item in list.items {
                var record = Record(line: item.line, exporter: list.map.exporter)
                let folder = Bytes((list.folder ?? "").utf8)
                try record.take(folder, label: "vault", as: ColumnMap.Meaning(role: .folder, rank: 0))
                var reader = JSONRecord(record, map: list.map, folders: folders)
                try reader.takeMembers(of: item)
                leftOut.formUnion(reader.leftOut.map(\.asLabel).prefix(max(0, 20 - leftOut.count)))
                record = reader.record
                try record.add(to: &batch)
            }
        }
        if !leftOut.isEmpty {
            batch.warnings.add(.skipped, "skipped the keys \(leftOut.sorted().joined(separator: ", "))")
        }
    }

    private mutating func takeFoldersFromRest() throws {
        var others: [(key: String, value: JSONValue)] = []
        for (key, value) in rest {
            if FolderList.keys.contains(key), FolderList.holdsOnlyFolders(value) {
                try folders.add(list: value)
            } else {
                others.append((key, value))
            }
        }
        rest = others
    }

    private static func isEnvelope(_ key: String, _ value: JSONValue) -> Bool {
        envelopeKeys.contains(key.folded) || (value.scalar == nil && value.isEmpty)
            || (key == "header" && value["slots"]?.shape == .null)
    }

    private mutating func collect(
        at path: ArraySlice<String>, in value: JSONValue, folder: String?, choices: [ColumnChoice]
    ) throws {
        guard let step = path.first else {
            guard var list = try Self.list(of: value, choices: choices) else { return }
            list.folder = folder
            return lists.append(list)
        }
        for (key, child) in value.children where step == "*" || step == key {
            let name = step == "*" ? (child["name"] ?? child["attrs"]?["name"])?.string?.asLabel : nil
            try collect(at: path.dropFirst(), in: child, folder: name ?? folder, choices: choices)
        }
    }

    private static func list(of value: JSONValue, choices: [ColumnChoice]) throws -> List? {
        try items(of: value).flatMap { try list(of: $0, line: value.line, choices: choices) }
    }

    /// Nil unless it is a list of objects.
    private static func items(of value: JSONValue) throws -> [JSONValue]? {
        guard value.shape == .array else { return nil }
        var items: [JSONValue] = []
        for (_, item) in value.children {
            guard item.shape == .object else { return nil }
            try checked(line: item.line, Limit.entries.check(items.count + 1))
            items.append(item)
        }
        return items
    }

    private static func list(of items: [JSONValue], line: Int, choices: [ColumnChoice]) throws -> List? {
        guard let map = try map(of: items, choices: choices),
            map.isChosenByUser || map.holdsSecrets || (map.has(.title) && (map.has(.customFields) || map.isKnownExport))
        else { return nil }
        return List(items: items, map: map, line: line)
    }

    /// The keys of all its items are a list's header. Which keys are containers is known only from the exporter.
    private static func map(of items: [JSONValue], choices: [ColumnChoice]) throws -> ColumnMap? {
        var paths = Set<[String]>()
        for item in items { try addPaths(in: item, below: [], to: &paths) }
        var headers = Set(paths.map { $0.joined() })
        let exporter = Exporter.matching(headers)
        for path in paths {
            let own = path.dropLast().drop { JSONRecord.isContainer($0, in: exporter) }
            if own.isEmpty, let last = path.last { headers.insert(last) }
        }
        return ColumnMap(headers: headers, choices: choices)
    }

    private static func addPaths(in object: JSONValue, below path: [String], to paths: inout Set<[String]>) throws {
        var count = 0
        for (key, value) in object.children where paths.count < mostHeaders {
            count += 1
            if path.isEmpty { try checked(line: value.line, Limit.fields.check(count)) }
            let inner = path + [key.asLabel.folded]
            paths.insert(inner)
            if value.shape == .object { try addPaths(in: value, below: inner, to: &paths) }
        }
    }
}
